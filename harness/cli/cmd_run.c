#include "cli/commands.h"
#include "cli/run_args.h"
#include "session/run.h"

#define SUMMARY                                                                                    \
    "Runs each case under each IR, and shows which pass where.\n\n"                                \
    "A folder is searched for tests, and for the scripts and notebooks that rules name.\n"         \
    "The default is cases/ if there is one, and otherwise the whole project.\n"                    \
    "CASE is Class.method, a class, or a glob.\n\n"                                                \
    "Exit status: 0 green, 1 red, 2 bad usage, rules or environment, 5 no case ran,\n"             \
    "128+N stopped by signal N."

int run_main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    Settings settings;
    if (!run_args_parse(&settings, "[PATH[::CASE]...]", SUMMARY, FOR_SOME & ~FOR_UPGRADE, NULL,
                        argc, argv, &error))
        return exit_usage(error);
    return run_start(settings, NULL);
}
