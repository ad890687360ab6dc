/* Finds what the user typed, on the command line or in rules and decorators, that matched nothing.
 */
#pragma once

#include "plan/matches.h"

/* After a run or a listing of these files: prints the warnings, and an error for each FILE::CASE
 * that picked nothing. Returns whether there was no error. */
bool unmatched_report(Matches *matches, const Plan *plan, const GPtrArray *files,
                      const Results *results);
