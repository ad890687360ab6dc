#pragma once

#include "record/results.h"

/* Prints how the run differs from its baseline: at most `most` cells of each kind, and the totals.
 */
void changes_print(const Results *results, guint most);
