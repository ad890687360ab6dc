/* How far a migration has come. */
#pragma once

#include "record/results.h"

typedef struct {
    GArray *columns;
    guint cells, left;
    bool compares; /* there are two Paddles, or both IRs */
} Migration;

Migration migration_new(void);

/* Adds whole files, so that the cells of a large project need not be held at once. */
void migration_add(Migration *migration, const Results *results);

/* Frees it, and returns an object with the number of `cells`; the `columns` in reading order, each
 * with its `name` and how many cells have `passed` and were `tried`; and how many cases are
 * `left_to_migrate`, which is null if nothing is compared. */
json_t *migration_finish(Migration *migration);
