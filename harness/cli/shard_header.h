/* What a shard's record says of the run that it is part of, so that `merge` can check it. */
#pragma once

#include "cli/run_args.h"

/* The plan's files, or those of the shard that the arguments name, which is then noted in the
 * header. */
GPtrArray *shard_choose_files(const RunArgs *args, const Plan *plan, json_t *header,
                              GError **error);
