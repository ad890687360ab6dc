/* --failed and --still-failing. */
#pragma once

#include "cli/run_args.h"

/* Narrows the arguments to the red and unfinished cells, in the columns that they ran in. */
LastFailed *rerun_failed_choose(RunArgs *args, GError **error);
