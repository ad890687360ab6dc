#pragma once

#include "cli/run_line.h"

/* Plans and runs a parsed command line on this machine; the result is the exit status. */
int run_line(const RunLine *line);
