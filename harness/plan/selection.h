/* Which cases and columns the command line picks. */
#pragma once

#include "plan/matches.h"

/* The CollectedCase cases that PATH::CASE, -k and the task's names pick, borrowed. What picks one
 * is noted in `matches`. */
GPtrArray *selection_cases(const Plan *plan, const Task *task, const GPtrArray *collection,
                           Matches *matches);

/* Notes what would pick one of these cases, which were read from a file that was not imported. */
void selection_note_source(const Plan *plan, const Task *task, const GPtrArray *collection,
                           Matches *matches);

/* Whether --mode, --to-static and --failed leave this cell in. */
bool selection_has_cell(const Plan *plan, const Task *task, const CollectedCase *collected,
                        Column column);

/* False if it is known, before the file is loaded, that none of the task's cases is picked. */
bool selection_may_pick(const Plan *plan, const Task *task);

/* Whether the options and operands would pick this cell of an earlier run, if it still exists. */
bool selection_covers(const Plan *plan, const TestFile *file, const Cell *cell);

/* Whether the task runs all of its file, so that its time is worth keeping. */
bool selection_is_whole(const Plan *plan, const Task *task);
