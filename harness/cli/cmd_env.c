#include "base/array.h"
#include "cli/commands.h"
#include "cli/run_args.h"
#include "session/upgrade.h"

#include <stdio.h>

#define SUMMARY                                                                                    \
    "Makes the environments, prints their interpreters, and runs nothing. A command with the\n"    \
    "same options then needs no network.\n\n"                                                      \
    "With --paddle, they are those of `run`. Otherwise they are the two of `upgrade`."

int env_main(int argc, char **argv) {
    const char *options[] = {"from", "to", "no-requirements", "paddle", "with", "auto-setup", NULL};
    Settings settings = run_args_parse_only("", SUMMARY, options, NULL, argc, argv);
    if (settings.operands)
        return exit_saying("env takes no path; --with names a requirements file or a project");
    if (settings.paddles && (settings.from || settings.to))
        return exit_saying("give either --paddle, or --from and --to");
    g_autoptr(GError) error = NULL;
    if (settings.paddles && settings.auto_setup && !upgrade_set_up_alike(&settings, &error))
        return exit_usage(error);
    g_autoptr(GPtrArray) interpreters =
        settings.paddles ? interpreters_choose(NULL, settings.paddles, settings.withs, &error)
                         : upgrade_choose_paddles(&settings, &error);
    EACH (Interpreter, python, interpreters)
        puts(python->program);
    return interpreters ? EXIT_GREEN : exit_usage(error);
}
