/* --compare-values for one round of one file: compares the columns, and has the cases that differ
 * run again, first to see that the difference is real and then to find its line. */
#pragma once

#include "compare/watched_values.h"
#include "runner/job.h"
#include "trees/visit.h"
#include "verdict/observation.h"

typedef struct ValueCheck ValueCheck;

ValueCheck *value_check_new(void);
void value_check_free(ValueCheck *check);

/* A pass with a value log: of the run itself, or of a job from value_check_continue. */
void value_check_add(ValueCheck *check, const Job *job, const PlannedCell *cell,
                     const Observation *observation);

/* Once the job has ended, gives the files of its working tree to the passes that it has added. */
void value_check_add_files(ValueCheck *check, const Job *job, Visit *visit);

/* Takes what the replay has found of a cell, before the first call of the next. */
void value_check_add_calls(ValueCheck *check, const PlannedCell *cell, WatchedResult result,
                           bool has_graphs);

/* Call it whenever the round has no more jobs. Returns those to run next; with none it is done. */
GPtrArray *value_check_continue(ValueCheck *check);

/* Hands over what was found of a cell. `is_opposed` says that another column differs from it. */
WatchedResult value_check_take(ValueCheck *check, const PlannedCell *cell, bool *is_opposed);
