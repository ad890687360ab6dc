/* The command line of run, and of the commands that share its options. */
#pragma once

#include "record/settings.h"

/* `takes` has the FOR_ flags of the options that the command takes, and `own` is the command's own
 * options or NULL. */
bool run_args_parse(Settings *settings, const char *operands, const char *summary, unsigned takes,
                    const GOptionEntry *own, int argc, char **argv, GError **error);

/* For a command that takes only the options with these names. */
bool run_args_parse_only(Settings *settings, const char *operands, const char *summary,
                         const char *const *only, const GOptionEntry *own, int argc, char **argv,
                         GError **error);
