/* The options of `run`, and of the commands that share them. */
#pragma once

#include "cli/run_args.h"

/* Fills `args` from the options of `groups`, and leaves the operands in `argv`. */
bool run_option_tables_parse(RunArgs *args, const char *operands, const char *summary,
                             OptionGroups groups, const GOptionEntry *own, int *argc, char **argv,
                             GError **error);
