/* Finds what `why` is to rerun. */
#pragma once

#include "session/trial.h"

/* The name of the case or row that the selector means, for the caller to free. */
char *subject_find_name(const Plan *plan, const Results *listing, const char *selector,
                        GError **error);

/* Fills in the target's task, name and neighbours for its column. False if the column has nothing
 * of that name. For a class's row, the target is a case of it: the first that is red alone. */
bool subject_choose(const Results *listing, const GPtrArray *tasks, const char *name,
                    RerunTarget *target);

/* The listing's cell for the case or its file, if it has a verdict without running; else NULL. */
const Cell *subject_decided_cell(const Results *listing, const char *name, Column column);
