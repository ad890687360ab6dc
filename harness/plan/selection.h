/* Which cases and columns the command line picks. */
#pragma once

#include "plan/collection.h"
#include "plan/plan.h"

/* The Listed cases that PATH::CASE, -k and the task's names pick, borrowed. Each selector that
 * picks one is added to the set `used`. */
GPtrArray *selection_cases(const Plan *plan, const Task *task, const GPtrArray *collection,
                           GHashTable *used);

/* Whether --mode, --to-static and --failed leave this cell in. */
bool selection_has_cell(const Plan *plan, const Task *task, const CollectedCase *collected,
                        Column column);

/* Whether the task runs all of its file, so that its time is worth keeping. */
bool selection_is_whole(const Plan *plan, const Task *task);
