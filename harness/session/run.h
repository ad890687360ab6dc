/* What `run` and `upgrade` do with their settings. */
#pragma once

#include "record/results.h"

/* Returns the exit status. If `results` is not NULL, it gets those of a run on this machine. */
int run_start(Settings settings, Results **results);
