#pragma once

#include "cli/run_args.h"
#include "record/results.h"

/* Plans and runs a parsed command line on this machine; the result is the exit status. */
int run_with_args(const RunArgs *args, Results **results);
