#include "cli/run_line.h"

#include "cli/command.h"
#include "plan/cores.h"
#include "plan/shard.h"

enum { DEFAULT_MOST_RETRIED = 50, MOST_JOBS = 1024, MOST_TRIES = 10000 };

#define TEXT G_OPTION_ARG_FILENAME
#define TEXTS G_OPTION_ARG_FILENAME_ARRAY
#define SWITCH G_OPTION_ARG_NONE

static bool within(int value, int least, int most, const char *option, GError **error) {
    return (value >= least && value <= most) ||
           fail(error, "%s takes a number from %d to %d", option, least, most);
}

static bool check(RunLine *line, GError **error) {
    RunOptions *options = &line->options;
    if (line->wrap && !g_shell_parse_argv(line->wrap, NULL, &options->wrapper, error))
        return false;
    options->debug |= line->wrap != NULL;
    return within(options->jobs, 1, MOST_JOBS, "-j", error) &&
           within(options->retries, 0, MOST_TRIES, "--retries", error) &&
           within(options->most_retried, 0, G_MAXINT, "--most-retried", error) &&
           within(options->repeat, 1, MOST_TRIES, "--repeat", error);
}

bool run_line_parse(RunLine *line, const char *operands, const char *summary, Takes takes,
                    const GOptionEntry *own, int argc, char **argv, GError **error) {
    *line = (RunLine){
        .choices.timeout = DEFAULT_TIMEOUT,
        .options = {.jobs = cores_available(), .most_retried = DEFAULT_MOST_RETRIED, .repeat = 1},
        .typed = g_strdupv(argv + 1)};
    Choices *choices = &line->choices;
    RunOptions *options = &line->options;
    const GOptionEntry choosing[] = {
        {"keyword", 'k', 0, TEXTS, &choices->keywords,
         "Only cases whose FILE::CASE holds this text or fits this glob; repeatable", "PATTERN"},
        {"mode", 0, 0, TEXTS, &choices->modes,
         "legacy, pt, pir, default or a mode from the rules (default: legacy,pir)", "MODE,..."},
        {"to-static", 0, 0, TEXTS, &choices->to_static,
         "Only cells in ast, sot, sot_mgs10 or none of them", "KIND,..."},
        {"python", 0, 0, TEXTS, &choices->pythons, "An interpreter that has Paddle; repeatable",
         "[LABEL=]EXE"},
        {"paddle", 0, 0, TEXTS, &choices->paddles,
         "Paddle versions, each installed once into a cache", "VERSION,..."},
        {"rules", 0, 0, TEXTS, &choices->rules, "Rules; repeatable (default: rules/*.rules)",
         "FILE|DIR"},
        {"platform", 0, 0, TEXT, &choices->platform, "Whose rules apply: linux, windows or macos",
         "NAME"},
        {"isolate", 0, 0, TEXT, &choices->isolation,
         "What gets a process of its own: file, class or case (default: file)", "UNIT"},
        {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &choices->timeout,
         "Limit for each case (default: 120)", "SECONDS"},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &options->jobs,
         "Processes at once (default: the cores available)", "N"},
        {"out", 0, 0, TEXT, &line->out, "Where results and reports go (default: reports/)", "DIR"},
        {0},
    };
    const GOptionEntry running[] = {
        {"retries", 0, 0, G_OPTION_ARG_INT, &options->retries,
         "Try a failed cell up to N more times", "N"},
        {"most-retried", 0, 0, G_OPTION_ARG_INT, &options->most_retried,
         "Retry no more than N cells in a run (default: 50)", "N"},
        {"repeat", 0, 0, G_OPTION_ARG_INT, &options->repeat,
         "Run everything N times; a cell's worst verdict stands", "N"},
        {"fail-fast", 0, 0, SWITCH, &options->fail_fast, "Stop at the first red cell"},
        {"fail-on-flaky", 0, 0, SWITCH, &line->fail_on_flaky,
         "A cell that passes only on a retry is red"},
        {"run-disabled", 0, 0, SWITCH, &choices->run_disabled,
         "Try disabled cells too, and say which would now pass"},
        {"quiet", 'q', 0, SWITCH, &line->quiet, "No status lines for green cells"},
        {0},
    };
    const GOptionEntry whole_run[] = {
        {"failed", 0, 0, SWITCH, &line->failed, "Only the cells that were red in the last run"},
        {"debug", 0, 0, SWITCH, &options->debug,
         "Run one cell in the foreground, where pdb and print work"},
        {"wrap", 0, 0, TEXT, &line->wrap, "--debug under this command, such as 'gdb --args'",
         "COMMAND"},
        {"baseline", 0, 0, TEXT, &line->baseline,
         "Be red only for failures that this earlier run lacks", "FILE"},
        {"coverage", 0, 0, SWITCH, &line->coverage, "Measure which lines each mode reaches"},
        {"cover", 0, 0, TEXTS, &line->cover,
         "--coverage of these sources, such as src or paddle/jit; repeatable", "PATH"},
        {"hosts", 0, 0, TEXT, &line->hosts, "Spread the run over these ssh hosts", "FILE"},
        {0},
    };
    const GOptionEntry sharding[] = {
        {"shard", 0, 0, TEXT, &line->shard, "Only the I-th of N shares of the files", "I/N"},
        {"timings", 0, 0, TEXT, &line->timings,
         "Balance shards by this timings.jsonl or results.jsonl", "FILE"},
        {0},
    };
    const GOptionEntry none[] = {{0}};
    const GOptionEntry *tables[] = {choosing,
                                    takes & TAKES_RUNNING ? running : none,
                                    takes & TAKES_WHOLE_RUN ? whole_run : none,
                                    takes & TAKES_SHARD ? sharding : none,
                                    own,
                                    NULL};
    if (!command_parse_tables(operands, summary, tables, &argc, argv, error))
        return false;
    choices->operands = argc > 1 ? g_strdupv(argv + 1) : NULL;
    return check(line, error);
}

void run_line_clear(RunLine *line) {
    Choices *choices = &line->choices;
    char **vectors[] = {choices->operands, choices->rules,        choices->pythons,
                        choices->paddles,  choices->modes,        choices->to_static,
                        choices->keywords, line->options.wrapper, line->typed,
                        line->cover};
    char *texts[] = {choices->platform, choices->isolation, line->out,  line->shard,
                     line->timings,     line->hosts,        line->wrap, line->baseline};
    for (size_t i = 0; i < G_N_ELEMENTS(vectors); i++)
        g_strfreev(vectors[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}

GPtrArray *run_line_files(const RunLine *line, const Plan *plan, json_t *header, GError **error) {
    if (!line->shard)
        return g_ptr_array_ref(plan->files);
    Shard shard;
    g_autoptr(Timings) timings = NULL;
    if (!shard_parse(line->shard, &shard, error) ||
        (line->timings && !(timings = timings_read(line->timings, error))))
        return NULL;
    g_autofree char *digest = NULL;
    GPtrArray *files = shard_files(plan->files, shard, timings, &digest);
    json_object_set_new(
        header, "shard",
        json_pack("{si si ss}", "index", shard.index, "count", shard.count, "split", digest));
    return files;
}
