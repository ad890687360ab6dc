/* The first line of a run's record, and what later commands take from it. */
#pragma once

#include "cli/run_args.h"

json_t *header_new(const RunArgs *args, const Plan *plan);

/* Adds the commit. Asking git takes too long for each round of `watch`. */
void header_note_checkout(json_t *header, const RunArgs *args);

/* Says what the run sets out to do, so that --failed can finish one that is killed. */
void header_note_selection(json_t *header, const Plan *plan, const GPtrArray *files);

/* Fills in the interpreters, rules and other settings of a recorded run, where the arguments do not
 * give their own. */
void header_recall(const json_t *header, RunArgs *args);
