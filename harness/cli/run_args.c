#include "cli/run_args.h"

#include "base/places.h"
#include "cli/command.h"
#include "env/cores.h"

enum { DEFAULT_MAX_RETRIED = 50, MAX_JOBS = 1024, MAX_TRIES = 10000 };

#define TEXT G_OPTION_ARG_FILENAME
#define TEXTS G_OPTION_ARG_FILENAME_ARRAY
#define SWITCH G_OPTION_ARG_NONE

static bool within(int value, int least, int most, const char *option, GError **error) {
    return (value >= least && value <= most) ||
           fail(error, "%s takes a number from %d to %d", option, least, most);
}

static bool check(RunArgs *args, GError **error) {
    RunOptions *options = &args->options;
    if (args->wrap && !g_shell_parse_argv(args->wrap, NULL, &options->wrapper, error))
        return false;
    options->debug |= args->wrap != NULL;
    args->failed |= args->still_failing;
    SelectionOptions *selection = &args->selection;
    if (selection->changed && (selection->no_trace || args->failed || options->debug ||
                               args->hosts || args->coverage || args->cover))
        return fail(
            error,
            "--changed does not go with --failed, --still-failing, --debug, --hosts, --coverage or "
            "--no-trace; leave one of them out");
    selection->no_trace |= options->debug || args->coverage || args->cover;
    options->traces_programs = selection->changed;
    args->out_folder = place_out(args->out);
    return within(options->jobs, 1, MAX_JOBS, "-j", error) &&
           within(options->retries, 0, MAX_TRIES, "--retries", error) &&
           within(options->max_retried, 0, G_MAXINT, "--most-retried", error) &&
           within(options->repeat, 1, MAX_TRIES, "--repeat", error);
}

bool run_args_parse(RunArgs *args, const char *operands, const char *summary, OptionGroups groups,
                    const GOptionEntry *own, int argc, char **argv, GError **error) {
    *args = (RunArgs){
        .selection.timeout = DEFAULT_TIMEOUT,
        .options = {.jobs = cores_available(), .max_retried = DEFAULT_MAX_RETRIED, .repeat = 1},
        .argv = g_strdupv(argv + 1)};
    SelectionOptions *selection = &args->selection;
    RunOptions *options = &args->options;
    const GOptionEntry choosing[] = {
        {"keyword", 'k', 0, TEXTS, &selection->keywords,
         "Only cases whose FILE::CASE holds this text, or fits this glob or expression; repeatable",
         "PATTERN"},
        {"marks", 'm', 0, TEXT, &selection->marks,
         "Only cases whose pytest marks fit, as in 'not slow'", "EXPRESSION"},
        {0},
    };
    const GOptionEntry rerunning[] = {
        {"failed", 0, 0, SWITCH, &args->failed, "Only the cells that were red in the last run"},
        {"still-failing", 0, 0, SWITCH, &args->still_failing,
         "Only the cells whose latest verdict, in any run, is red or missing"},
        {"changed", 0, 0, SWITCH, &selection->changed,
         "Only the files that a change can affect; the other cells are reused"},
        {0},
    };
    const GOptionEntry columns[] = {
        {"paddle", 0, 0, TEXTS, &selection->paddles,
         "Paddle versions or ranges A..B, each installed once into a cache", "VERSION,..."},
        {"python", 0, 0, TEXTS, &selection->pythons, "An interpreter that has Paddle; repeatable",
         "[LABEL=]EXE"},
        {"with", 0, 0, TEXTS, &selection->withs,
         "Add this to the environments of --paddle; repeatable", "REQUIREMENT|FILE|DIR"},
        {"mode", 0, 0, TEXTS, &selection->modes,
         "legacy, pt, pir, default or a mode from the rules (default: legacy,pir)", "MODE,..."},
        {"to-static", 0, 0, TEXTS, &selection->to_static,
         "Only cells in ast, sot, sot_mgs10 or none of them", "KIND,..."},
        {0},
    };
    const GOptionEntry set_up[] = {
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &options->jobs,
         "Processes at once (default: the cores available)", "N"},
        {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &selection->timeout,
         "Limit for each case (default: 120)", "SECONDS"},
        {"isolate", 0, 0, TEXT, &selection->isolation,
         "What gets a process of its own: file, class or case (default: file)", "UNIT"},
        {"cwd", 0, 0, TEXT, &selection->cwd,
         "Where cases run: root, file or a folder (default: file)", "PLACE"},
        {"path", 0, 0, TEXTS, &selection->paths, "Add a folder to the import path; repeatable",
         "FOLDER"},
        {"pytest-args", 0, 0, TEXTS, &selection->pytest_arguments,
         "More options for pytest, as in '-W error'", "'ARGS'"},
        {"rules", 0, 0, TEXTS, &selection->rules, "Rules; repeatable (default: rules/*.rules)",
         "FILE|DIR"},
        {"platform", 0, 0, TEXT, &selection->platform, "Whose rules apply: linux, windows or macos",
         "NAME"},
        {0},
    };
    const GOptionEntry running[] = {
        {"fail-fast", 'x', 0, SWITCH, &options->fail_fast, "Stop at the first red cell"},
        {"run-disabled", 0, 0, SWITCH, &selection->run_disabled,
         "Try disabled cells too, and say which would now pass"},
        {"no-trace", 0, 0, SWITCH, &selection->no_trace,
         "Do not trace what files depend on, nor share their imports"},
        {0},
    };
    const GOptionEntry debugging[] = {
        {"debug", 0, 0, SWITCH, &options->debug,
         "Run one cell in the foreground, where pdb and print work"},
        {"wrap", 0, 0, TEXT, &args->wrap, "--debug under this command, such as 'gdb --args'",
         "COMMAND"},
        {0},
    };
    const GOptionEntry comparing[] = {
        {"compare-values", 0, 0, SWITCH, &selection->compare_values,
         "A cell is red if its case computes other values than in the first column"},
        {0},
    };
    const GOptionEntry judging[] = {
        {"baseline", 0, 0, TEXT, &args->baseline,
         "Be red only for failures that this earlier run lacks", "FILE"},
        {0},
    };
    const GOptionEntry flakes[] = {
        {"retries", 0, 0, G_OPTION_ARG_INT, &options->retries,
         "Try a failed cell up to N more times", "N"},
        {"most-retried", 0, 0, G_OPTION_ARG_INT, &options->max_retried,
         "Retry no more than N cells in a run (default: 50)", "N"},
        {"repeat", 0, 0, G_OPTION_ARG_INT, &options->repeat,
         "Run everything N times; a cell's worst verdict stands", "N"},
        {"fail-on-flaky", 0, 0, SWITCH, &args->fail_on_flaky,
         "A cell that passes only on a retry is red"},
        {0},
    };
    const GOptionEntry output[] = {
        {"out", 0, 0, TEXT, &args->out, "Where results and reports go (default: reports/)", "DIR"},
        {0},
    };
    const GOptionEntry printing[] = {
        {"quiet", 'q', 0, SWITCH, &args->quiet, "No status lines for green cells"},
        {"verbose", 'v', 0, SWITCH, &args->verbose,
         "Every status line, whole tracebacks and the whole matrix"},
        {0},
    };
    const GOptionEntry covering[] = {
        {"coverage", 0, 0, SWITCH, &args->coverage, "Measure which lines each mode reaches"},
        {"cover", 0, 0, TEXTS, &args->cover,
         "--coverage of these sources, such as src or paddle/jit; repeatable", "PATH"},
        {0},
    };
    const GOptionEntry sharding[] = {
        {"shard", 0, 0, TEXT, &args->shard, "Only the I-th of N shares of the files", "I/N"},
        {"timings", 0, 0, TEXT, &args->timings,
         "Balance shards by this timings.jsonl or results.jsonl", "FILE"},
        {"allow-empty", 0, 0, SWITCH, &args->allow_empty,
         "A shard that gets no file, while others get some, is green"},
        {0},
    };
    const GOptionEntry hosting[] = {
        {"hosts", 0, 0, TEXT, &args->hosts, "Spread the run over these ssh hosts", "FILE"},
        {0},
    };
    const OptionTable tables[] = {
        {"Options of this command:", own},
        {"Which cases:", choosing},
        {"Which cases:", groups & OPTIONS_WHOLE_RUN ? rerunning : NULL},
        {"Which columns:", columns},
        {"How cases run:", set_up},
        {"How cases run:", groups & OPTIONS_RUNNING ? running : NULL},
        {"How cases run:", groups & OPTIONS_WHOLE_RUN ? debugging : NULL},
        {"What is red:", comparing},
        {"What is red:", groups & OPTIONS_WHOLE_RUN ? judging : NULL},
        {"Flaky cases:", groups & OPTIONS_RUNNING ? flakes : NULL},
        {"Output:", output},
        {"Output:", groups & OPTIONS_RUNNING ? printing : NULL},
        {"Output:", groups & OPTIONS_COVERAGE ? covering : NULL},
        {"Several machines:", groups & OPTIONS_SHARD ? sharding : NULL},
        {"Several machines:", groups & OPTIONS_WHOLE_RUN ? hosting : NULL},
        {0},
    };
    if (!command_parse_tables(operands, summary, tables, &argc, argv, error))
        return false;
    selection->operands = argc > 1 ? g_strdupv(argv + 1) : NULL;
    return check(args, error);
}

void run_args_clear(RunArgs *args) {
    SelectionOptions *selection = &args->selection;
    char **vectors[] = {selection->operands,
                        selection->rules,
                        selection->pythons,
                        selection->paddles,
                        selection->modes,
                        selection->to_static,
                        selection->keywords,
                        args->options.wrapper,
                        args->argv,
                        args->cover,
                        selection->withs,
                        selection->paths,
                        selection->pytest_arguments};
    char *texts[] = {selection->platform, selection->isolation, args->out,       args->shard,
                     args->timings,       args->hosts,          args->wrap,      args->baseline,
                     selection->marks,    selection->cwd,       args->out_folder};
    for (size_t i = 0; i < G_N_ELEMENTS(vectors); i++)
        g_strfreev(vectors[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}
