#include "base/broken_pipe.h"
#include "cli/commands.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>

static const Command commands[] = {
    {"upgrade", upgrade_main, "List the lines that must change for a new Paddle"},
    {"scan", scan_main, "Find such lines without running anything"},
    {"run", run_main, "Run cases under each IR and show the pass matrix"},
    {"list", list_main, "List the cases and their columns"},
    {"watch", watch_main, "Rerun what each save affects, with Paddle kept warm"},
    {"why", why_main, "Find out why a cell is red"},
    {"history", history_main, "Show earlier runs, or since when a case has been red"},
    {"merge", merge_main, "Join the results of several shards"},
    {"report", report_main, "Make the page and junit.xml again from a run's record"},
    {"diff", diff_main, "Show the regressions and fixes between two runs"},
    {"model", model_main, "Inspect, compare, convert and try saved models"},
    {"init", init_main, "Write starter rules for a project or a Paddle checkout"},
    {"rules", rules_main, "Check, explain, rename, update or export the rules"},
    {0},
};

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, "C.UTF-8");
    /* A file size limit is reported like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    broken_pipe_catch();
    if (argc == 2 && g_str_equal(argv[1], "--version")) {
        puts("irmatrix " IRMATRIX_VERSION);
        return EXIT_GREEN;
    }
    int status = command_dispatch(
        "Shows which PaddlePaddle tests and saved models work under which IR, and why not.",
        commands, argc, argv);
    bool lost_output = fflush(stdout) != 0 || ferror(stdout);
    if (broken_pipe_seen())
        return EXIT_SIGNALLED + SIGPIPE;
    if (lost_output) {
        print_error("cannot write to standard output");
        return status == EXIT_GREEN ? EXIT_USAGE : status;
    }
    return status;
}
