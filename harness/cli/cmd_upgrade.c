#include "cli/commands.h"
#include "cli/run_args.h"
#include "session/run.h"

#define SUMMARY                                                                                    \
    "Runs a project's tests on the old Paddle and the new, scans its source, and lists the\n"      \
    "lines to change, each with its cause and cure. It edits nothing.\n\n"                         \
    "Exit status: 0 no case breaks or differs, 1 some do, 2 bad usage, rules or environment,\n"    \
    "5 no case passes on the old Paddle."

int upgrade_main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    Settings settings;
    if (!run_args_parse(&settings, "[PATH[::CASE]...] --from OLD --to NEW", SUMMARY, FOR_SOME, NULL,
                        argc, argv, &error))
        return exit_usage(error);
    return run_start(settings, NULL);
}
