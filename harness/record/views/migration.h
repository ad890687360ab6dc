/* How far a migration has come. */
#pragma once

#include "record/results.h"

/* An object with the number of `cells`; the `columns` in reading order, each with its `name` and
 * how many cells have `passed` and were `tried`; and how many cases are `left_to_migrate`, which is
 * null unless there are two Paddles, or both IRs. */
json_t *migration_progress(const Results *results);
