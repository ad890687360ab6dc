#include "cli/run_option_tables.h"

#include "cli/command.h"

#define TEXT G_OPTION_ARG_FILENAME
#define TEXTS G_OPTION_ARG_FILENAME_ARRAY
#define SWITCH G_OPTION_ARG_NONE
/* An offset, until bound_to() makes it an address. */
#define FIELD(name) GSIZE_TO_POINTER(offsetof(RunArgs, name))

static const GOptionEntry choosing[] = {
    {"keyword", 'k', 0, TEXTS, FIELD(selection.keywords),
     "Only cases whose FILE::CASE holds this text, or fits this glob or expression; repeatable",
     "PATTERN"},
    {"marks", 'm', 0, TEXT, FIELD(selection.marks),
     "Only cases whose pytest marks fit, as in 'not slow'", "EXPRESSION"},
    {0},
};

static const GOptionEntry rerunning[] = {
    {"failed", 0, 0, SWITCH, FIELD(failed), "Only the cells that were red in the last run"},
    {"still-failing", 0, 0, SWITCH, FIELD(still_failing),
     "Only the cells whose latest verdict, in any run, is red or missing"},
    {"changed", 0, 0, SWITCH, FIELD(selection.changed),
     "Only the files that a change can affect; the other cells are reused"},
    {0},
};

static const GOptionEntry columns[] = {
    {"paddle", 0, 0, TEXTS, FIELD(selection.paddles),
     "Paddle versions or ranges A..B, each installed once into a cache", "VERSION,..."},
    {"python", 0, 0, TEXTS, FIELD(selection.pythons), "An interpreter that has Paddle; repeatable",
     "[LABEL=]EXE"},
    {"with", 0, 0, TEXTS, FIELD(selection.withs),
     "Add this to the environments of --paddle; repeatable", "REQUIREMENT|FILE|DIR"},
    {"mode", 0, 0, TEXTS, FIELD(selection.modes),
     "legacy, pt, pir, default or a mode from the rules (default: legacy,pir)", "MODE,..."},
    {"to-static", 0, 0, TEXTS, FIELD(selection.to_static),
     "Only cells in ast, sot, sot_mgs10 or none of them", "KIND,..."},
    {0},
};

static const GOptionEntry set_up[] = {
    {"jobs", 'j', 0, G_OPTION_ARG_INT, FIELD(options.jobs),
     "Processes at once (default: the cores available)", "N"},
    {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, FIELD(selection.timeout),
     "Limit for each case (default: 120)", "SECONDS"},
    {"isolate", 0, 0, TEXT, FIELD(selection.isolation),
     "What gets a process of its own: file, class or case (default: file)", "UNIT"},
    {"cwd", 0, 0, TEXT, FIELD(selection.cwd),
     "Where cases run: root, file or a folder (default: file)", "PLACE"},
    {"path", 0, 0, TEXTS, FIELD(selection.paths), "Add a folder to the import path; repeatable",
     "FOLDER"},
    {"pytest-args", 0, 0, TEXTS, FIELD(selection.pytest_arguments),
     "More options for pytest, as in '-W error'", "'ARGS'"},
    {"rules", 0, 0, TEXTS, FIELD(selection.rules), "Rules; repeatable (default: rules/*.rules)",
     "FILE|DIR"},
    {"platform", 0, 0, TEXT, FIELD(selection.platform),
     "Whose rules apply: linux, windows or macos", "NAME"},
    {0},
};

static const GOptionEntry running[] = {
    {"fail-fast", 'x', 0, SWITCH, FIELD(options.fail_fast), "Stop at the first red cell"},
    {"run-disabled", 0, 0, SWITCH, FIELD(selection.run_disabled),
     "Try disabled cells too, and say which would now pass"},
    {"no-trace", 0, 0, SWITCH, FIELD(selection.no_trace),
     "Do not trace what files depend on, nor share their imports"},
    {0},
};

static const GOptionEntry debugging[] = {
    {"debug", 0, 0, SWITCH, FIELD(options.debug),
     "Run one cell in the foreground, where pdb and print work"},
    {"wrap", 0, 0, TEXT, FIELD(wrap), "--debug under this command, such as 'gdb --args'",
     "COMMAND"},
    {0},
};

static const GOptionEntry comparing[] = {
    {"compare-values", 0, 0, SWITCH, FIELD(selection.compare_values),
     "A cell is red if its case computes other values than in the first column"},
    {0},
};

static const GOptionEntry judging[] = {
    {"baseline", 0, 0, TEXT, FIELD(baseline),
     "Be red only for failures that this earlier run lacks", "FILE"},
    {0},
};

static const GOptionEntry flakes[] = {
    {"retries", 0, 0, G_OPTION_ARG_INT, FIELD(options.retries),
     "Try a failed cell up to N more times", "N"},
    {"most-retried", 0, 0, G_OPTION_ARG_INT, FIELD(options.max_retried),
     "Retry no more than N cells in a run (default: 50)", "N"},
    {"repeat", 0, 0, G_OPTION_ARG_INT, FIELD(options.repeat),
     "Run everything N times; a cell's worst verdict stands", "N"},
    {"fail-on-flaky", 0, 0, SWITCH, FIELD(fail_on_flaky),
     "A cell that passes only on a retry is red"},
    {0},
};

static const GOptionEntry output[] = {
    {"out", 0, 0, TEXT, FIELD(out), "Where results and reports go (default: reports/)", "DIR"},
    {0},
};

static const GOptionEntry printing[] = {
    {"quiet", 'q', 0, SWITCH, FIELD(quiet), "No status lines for green cells"},
    {"verbose", 'v', 0, SWITCH, FIELD(verbose),
     "Every status line, whole tracebacks and the whole matrix"},
    {0},
};

static const GOptionEntry covering[] = {
    {"coverage", 0, 0, SWITCH, FIELD(coverage), "Measure which lines each mode reaches"},
    {"cover", 0, 0, TEXTS, FIELD(cover),
     "--coverage of these sources, such as src or paddle/jit; repeatable", "PATH"},
    {0},
};

static const GOptionEntry sharding[] = {
    {"shard", 0, 0, TEXT, FIELD(shard), "Only the I-th of N shares of the files", "I/N"},
    {"timings", 0, 0, TEXT, FIELD(timings), "Balance shards by this timings.jsonl or results.jsonl",
     "FILE"},
    {"allow-empty", 0, 0, SWITCH, FIELD(allow_empty),
     "A shard that gets no file, while others get some, is green"},
    {0},
};

static const GOptionEntry hosting[] = {
    {"hosts", 0, 0, TEXT, FIELD(hosts), "Spread the run over these ssh hosts", "FILE"},
    {0},
};

static const struct {
    const char *heading;
    const GOptionEntry *entries;
    OptionGroups group; /* 0 if every command has it */
} sections[] = {
    {"Which cases:", choosing},
    {"Which cases:", rerunning, OPTIONS_WHOLE_RUN},
    {"Which columns:", columns},
    {"How cases run:", set_up},
    {"How cases run:", running, OPTIONS_RUNNING},
    {"How cases run:", debugging, OPTIONS_WHOLE_RUN},
    {"What is red:", comparing},
    {"What is red:", judging, OPTIONS_WHOLE_RUN},
    {"Flaky cases:", flakes, OPTIONS_RUNNING},
    {"Output:", output},
    {"Output:", printing, OPTIONS_RUNNING},
    {"Output:", covering, OPTIONS_COVERAGE},
    {"Several machines:", sharding, OPTIONS_SHARD},
    {"Several machines:", hosting, OPTIONS_WHOLE_RUN},
};

static GOptionEntry *bound_to(RunArgs *args, const GOptionEntry *entries) {
    GArray *bound = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    for (; entries->long_name; entries++) {
        GOptionEntry entry = *entries;
        entry.arg_data = (char *)args + GPOINTER_TO_SIZE(entry.arg_data);
        g_array_append_val(bound, entry);
    }
    return (GOptionEntry *)g_array_free(bound, FALSE);
}

bool run_option_tables_parse(RunArgs *args, const char *operands, const char *summary,
                             OptionGroups groups, const GOptionEntry *own, int *argc, char **argv,
                             GError **error) {
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    OptionTable tables[G_N_ELEMENTS(sections) + 2] = {{"Options of this command:", own}};
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        bool is_taken = !sections[i].group || (groups & sections[i].group);
        GOptionEntry *entries = is_taken ? bound_to(args, sections[i].entries) : NULL;
        g_ptr_array_add(owned, entries);
        tables[i + 1] = (OptionTable){sections[i].heading, entries};
    }
    return command_parse_tables(operands, summary, tables, argc, argv, error);
}
