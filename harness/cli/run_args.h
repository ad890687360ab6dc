/* The command line of run, and of the commands that share its options. */
#pragma once

#include "record/settings.h"

/* `takes` has the FOR_ flags of the options that the command takes, and `own` is the command's own
 * options or NULL. Bad usage exits. */
Settings run_args_parse(const char *operands, const char *summary, unsigned takes,
                        const GOptionEntry *own, int argc, char **argv);

/* For a command that takes only the options with these names. */
Settings run_args_parse_only(const char *operands, const char *summary, const char *const *only,
                             const GOptionEntry *own, int argc, char **argv);
