#pragma once

#include "cli/run_line.h"

/* `irmatrix run --hosts`; the result is the exit status. */
int run_on_hosts(RunLine *line);
