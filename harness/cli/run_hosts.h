#pragma once

#include "cli/run_args.h"

/* `irmatrix run --hosts`; the result is the exit status. */
int run_on_hosts(RunArgs *args);
