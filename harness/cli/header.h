/* The first line of a run's record, and what later commands take from it. */
#pragma once

#include "cli/run_args.h"

json_t *header_new(const RunArgs *args, const Plan *plan);

/* Fills in the interpreters, rules, platform, isolation and timeout of a recorded run, where the
 * line does not give its own. */
void header_recall(const json_t *header, RunArgs *args);
