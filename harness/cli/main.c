#include "base/broken_pipe.h"
#include "cli/commands.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>

static int model_main(int argc, char **argv) {
    static const Command commands[] = {
        {"inspect", model_inspect_main, "Show what a saved model holds, and which Paddles load it"},
        {"diff", model_diff_main, "Compare the parameters of two models, of either format"},
        {"convert", model_convert_main, "Rewrite a legacy model for older or newer readers"},
        {"check", model_check_main, "Try each of Paddle's loaders on models, in each column"},
        {0},
    };
    return command_dispatch("Reads, compares, converts and tries saved models.", commands, argc,
                            argv);
}

static int rules_main(int argc, char **argv) {
    static const Command commands[] = {
        {"check", rules_check_main, "Find stale, repeated and broken rules; --fix mends them"},
        {"explain", rules_explain_main,
         "Show what the rules decide for a test, and which line did"},
        {"rename", rules_rename_main, "Rename a test in every rule file and imported list"},
        {"update", rules_update_main, "Make the xfail rules match the last run's failures"},
        {"export", rules_export_main, "Print the disabled tests as a pattern for ctest -E"},
        {0},
    };
    return command_dispatch("Keeps the rules true to the tests.", commands, argc, argv);
}

static const Command top_commands[] = {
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
    {"env", env_main, "Make the environments, for a later run without a network"},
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
        top_commands, argc, argv);
    bool lost_output = fflush(stdout) != 0 || ferror(stdout);
    if (broken_pipe_seen())
        return EXIT_SIGNALLED + SIGPIPE;
    if (lost_output) {
        print_error("cannot write to standard output");
        return status == EXIT_GREEN ? EXIT_USAGE : status;
    }
    return status;
}
