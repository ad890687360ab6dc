/* Describes the run that a plan is about to make. */
#pragma once

#include "plan/plan.h"

RunInfo describe_run(const Plan *plan);

/* Adds the commit. Asking git takes too long for each round of `watch`. */
void describe_checkout(RunInfo *info);

/* The plan's files, or those of the shard that its settings name, which is then added. */
GPtrArray *describe_shard(RunInfo *info, const Plan *plan, GError **error);

/* Adds which files and cases the run sets out to run. */
void describe_selection(RunInfo *info, const Plan *plan, const GPtrArray *files);
