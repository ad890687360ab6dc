#pragma once

#include "cli/run_args.h"

/* Plans and runs a parsed command line on this machine; the result is the exit status. */
int run_with_args(const RunArgs *args);
