/* `why` over a range of releases, or over a series of interpreters. */
#pragma once

#include "cli/run_args.h"

/* Whether the arguments name a range, or three Paddles or more. */
bool why_should_bisect(const RunArgs *args);

/* Returns the exit status. */
int why_bisect(const RunArgs *args, int runs);
