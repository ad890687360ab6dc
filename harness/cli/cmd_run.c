/* `run`, and the commands that are a run with a purpose: `upgrade`, `watch` and `why`. */
#include "cli/commands.h"
#include "cli/run_args.h"
#include "session/run.h"
#include "session/watch/watch.h"
#include "session/why/why.h"

#define RUN_SUMMARY                                                                                \
    "Runs each case under each IR, and shows which pass where.\n\n"                                \
    "A folder is searched for tests, and for the scripts and notebooks that rules name.\n"         \
    "The default is cases/ if there is one, and otherwise the whole project.\n"                    \
    "CASE is Class.method, a class, or a glob.\n\n"                                                \
    "Exit status: 0 green, 1 red, 2 bad usage, rules or environment, 5 no case ran,\n"             \
    "128+N stopped by signal N."

int run_main(int argc, char **argv) {
    Settings settings =
        run_args_parse("[PATH[::CASE]...]", RUN_SUMMARY, FOR_SOME & ~FOR_UPGRADE, NULL, argc, argv);
    return run_start(settings, NULL);
}

#define UPGRADE_SUMMARY                                                                            \
    "Runs a project's tests on the old Paddle and the new, scans its source, and lists the\n"      \
    "lines to change, each with its cause and cure. Only --fix edits the project.\n\n"             \
    "A named file that is no test file is a script. Scripts and then the commands of --run are\n"  \
    "steps, which run in order. With --run and no PATH, only the steps run.\n\n"                   \
    "Exit status: 0 no case breaks or differs, 1 some do, 2 bad usage, rules or environment,\n"    \
    "5 no case passes on the old Paddle. With --fix it is that of the edited project."

int upgrade_main(int argc, char **argv) {
    Settings settings =
        run_args_parse("[PATH[::CASE]...]", UPGRADE_SUMMARY, FOR_SOME, NULL, argc, argv);
    return run_start(settings, NULL);
}

#define WATCH_SUMMARY                                                                              \
    "Runs the cases, keeps Paddle imported, and on each save reruns the files that it affects.\n"  \
    "Ctrl-C ends it."

int watch_main(int argc, char **argv) {
    Settings settings =
        run_args_parse("[PATH[::CASE]...]", WATCH_SUMMARY, FOR_RUNNING, NULL, argc, argv);
    if (settings.no_trace)
        return exit_saying("watch needs to trace what each file depends on; leave out --no-trace");
    return watch_start(settings);
}

#define WHY_SUMMARY                                                                                \
    "Gives a red cell's cause and cure, where they are known. Otherwise it reruns the cell,\n"     \
    "alone and with its neighbours, and says which it is: failing only in\n"                       \
    "some columns, flaky, polluted by another case, or in need of one.\n\n"                        \
    "Given --paddle A..B, or three interpreters or more, it finds the first bad one.\n\n"          \
    "Options that are not given are those of the last run. Nothing is written."

enum { DEFAULT_RUNS = 20 };

int why_main(int argc, char **argv) {
    int runs = DEFAULT_RUNS;
    const GOptionEntry own[] = {
        {"runs", 0, 0, G_OPTION_ARG_INT, &runs, "How often to look for a flake (default: 20)", "N"},
        {0},
    };
    Settings settings = run_args_parse("FILE[::CASE]", WHY_SUMMARY, 0, own, argc, argv);
    if (!settings.operands || settings.operands[1] ||
        g_file_test(settings.operands[0], G_FILE_TEST_IS_DIR))
        return exit_saying(
            "why takes one cell, as in: irmatrix why cases/test_a.py::Class.method --mode pir");
    return why_start(settings, runs);
}
