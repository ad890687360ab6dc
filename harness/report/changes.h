#pragma once

#include "results/results.h"

/* Prints how the run differs from its baseline: at most `most` cells of each kind, and the totals.
 * Returns the number of regressions. */
guint changes_print(const Results *results, guint most);
