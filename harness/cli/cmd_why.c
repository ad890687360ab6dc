#include "cli/commands.h"
#include "cli/run_args.h"
#include "session/why/why.h"

#define SUMMARY                                                                                    \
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
    g_autoptr(GError) error = NULL;
    Settings settings;
    if (!run_args_parse(&settings, "FILE[::CASE]", SUMMARY, 0, own, argc, argv, &error))
        return exit_usage(error);
    if (!settings.operands || settings.operands[1] ||
        g_file_test(settings.operands[0], G_FILE_TEST_IS_DIR)) {
        print_error(
            "why takes one cell, as in: irmatrix why cases/test_a.py::Class.method --mode pir");
        return EXIT_USAGE;
    }
    return why_start(settings, runs);
}
