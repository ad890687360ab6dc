#include "cli/commands.h"
#include "cli/run_args.h"
#include "session/watch/watch.h"

#define SUMMARY                                                                                    \
    "Runs the cases, keeps Paddle imported, and on each save reruns the files that it affects.\n"  \
    "Ctrl-C ends it."

int watch_main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    Settings settings;
    if (!run_args_parse(&settings, "[PATH[::CASE]...]", SUMMARY, FOR_RUNNING, NULL, argc, argv,
                        &error))
        return exit_usage(error);
    if (settings.no_trace) {
        print_error("watch needs to trace what each file depends on; leave out --no-trace");
        return EXIT_USAGE;
    }
    return watch_start(settings);
}
