#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "cli/commands.h"
#include "cli/header.h"
#include "cli/paddle_pair.h"
#include "cli/recorded_run.h"
#include "cli/shard_header.h"
#include "init/project_layout.h"
#include "record/views/breaks.h"
#include "session/causes/known_causes.h"
#include "session/causes/source_scan.h"

#include <unistd.h>

#define SUMMARY                                                                                    \
    "Runs a project's tests on the old Paddle and the new, scans its source, and lists the\n"      \
    "lines to change, each with its cause and cure. It edits nothing.\n\n"                         \
    "Exit status: 0 no case breaks or differs, 1 some do, 2 bad usage, rules or environment,\n"    \
    "5 no case passes on the old Paddle."

/* As the user would type it from here, so that rerun commands can hold it. */
static void append_path(char ***vector, const char *from_root) {
    g_autofree char *absolute = place_absolute(from_root);
    g_autofree char *working = getcwd(NULL, 0);
    guint count = *vector ? g_strv_length(*vector) : 0;
    *vector = g_renew(char *, *vector, count + 2);
    (*vector)[count] = path_relative(absolute, working);
    (*vector)[count + 1] = NULL;
}

/* A project without rules gets what `init` would have written. */
static void assume_layout(Settings *selection) {
    g_autoptr(Rules) rules = rules_load(selection->rules, NULL);
    if (!rules || rules_have(rules, ACTION_CWD) || rules_have(rules, ACTION_PATH))
        return;
    selection->ignores_cases = !rules->files->len;
    if (!selection->cwd && !rules->files->len)
        selection->cwd = g_strdup("root");
    append_path(&selection->paths, ".");
    if (project_has_src_layout())
        append_path(&selection->paths, "src");
}

static bool runs_under_legacy(const Plan *plan, const Results *results, const Cell *cell) {
    return !plan->modes && g_str_equal(cell->column.mode, "default") && !cell->differs &&
           attempt_observed(&cell->outcome) != VERDICT_TIMEOUT &&
           results_under_legacy(results, cell) == VERDICT_NOTRUN;
}

/* A case that passes there is broken by PIR, and not by the version. */
static bool rerun_under_legacy(const FinishedRun *run, GError **error) {
    g_autoptr(Breaks) breaks = breaks_new(run->sinks.results);
    g_autoptr(GHashTable) names_by_file =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    EACH (Break, broken, breaks->breaks) {
        const char *file = broken->cell->file;
        if (!runs_under_legacy(run->plan, run->sinks.results, broken->cell))
            continue;
        if (!g_hash_table_contains(names_by_file, file))
            g_hash_table_insert(names_by_file, (char *)file,
                                g_hash_table_new(g_str_hash, g_str_equal));
        EACH (Cell, cell, broken->cases)
            g_hash_table_add(g_hash_table_lookup(names_by_file, file), cell->name);
    }
    g_autoptr(GPtrArray) tasks = g_ptr_array_new_with_free_func(g_free);
    EACH (TestFile, file, run->plan->files) {
        Task task = {file, run->plan->interpreters->pdata[1], g_intern_string("legacy"),
                     g_hash_table_lookup(names_by_file, file->path)};
        if (task.names)
            g_ptr_array_add(tasks, g_memdup2(&task, sizeof task));
    }
    return runner_run(run->runner, run->plan, tasks, &(RunOptions){.jobs = run->args->options.jobs},
                      run->sinks, error);
}

static bool scan_project(const FinishedRun *run, GError **error) {
    Results *results = run->sinks.results;
    guint skipped;
    g_autoptr(GError) trouble = NULL;
    results->suspects = source_scan(run->plan->interpreters, (char *[]){(char *)place_root(), NULL},
                                    &skipped, &trouble);
    if (trouble)
        print_error("warning: the source was not scanned: %s", trouble->message);
    return record_suspects(run->sinks.record, results->suspects, error);
}

static bool examine_breaks(const FinishedRun *run, GError **error) {
    Results *results = run->sinks.results;
    return rerun_under_legacy(run, error) &&
           (runner_signal(run->runner) ||
            (scan_project(run, error) &&
             known_causes_find(&(CauseSearch){run->plan, results, run->sinks.record, run->runner,
                                              true, results->suspects},
                               error)));
}

static int upgrade_status(const Results *results, int status) {
    if (status == EXIT_USAGE || status > EXIT_SIGNALLED)
        return status;
    g_autoptr(Breaks) breaks = breaks_new(results);
    bool is_cut_short = false;
    EACH (Cell, cell, results->cells)
        is_cut_short |= cell->outcome.verdict == VERDICT_NOTRUN;
    return !breaks->passed->len                  ? EXIT_NOTHING_RAN
           : breaks->breaks->len || is_cut_short ? EXIT_RED
                                                 : EXIT_GREEN;
}

static int upgrade(RunArgs *args) {
    g_autoptr(GError) error = NULL;
    if (!output_check(args->out_folder, "upgrade.json", &error))
        return exit_usage(error);
    g_autoptr(Plan) plan = plan_new(&args->selection, &error);
    if (!plan)
        return exit_usage(error);
    if (!plan->interpreters)
        plan->interpreters = g_ptr_array_ref(args->selection.interpreters);
    g_autoptr(json_t) header = header_new(args, plan);
    json_object_set_new(header, "upgrade",
                        json_pack("{ss ss}", "from",
                                  ((Interpreter *)plan->interpreters->pdata[0])->label, "to",
                                  ((Interpreter *)plan->interpreters->pdata[1])->label));
    header_note_checkout(header, args);
    g_autoptr(GPtrArray) files = shard_choose_files(args, plan, header, &error);
    g_autoptr(Runner) runner = files ? runner_new(!args->selection.no_trace, &error) : NULL;
    if (!runner || !recorded_choose_expressions(runner, args, plan, &error))
        return exit_usage(error);
    g_autoptr(Results) results = results_new(header);
    return upgrade_status(results,
                          recorded_run(runner, args, plan, files, results, examine_breaks));
}

int upgrade_main(int argc, char **argv) {
    g_auto(PaddlePair) pair = {0};
    gboolean no_requirements = FALSE;
    gboolean no_values = FALSE;
    const GOptionEntry own[] = {
        PADDLE_PAIR_OPTIONS(pair),
        {"no-requirements", 0, 0, G_OPTION_ARG_NONE, &no_requirements,
         "Do not install the requirements that the project declares"},
        {"no-compare-values", 0, 0, G_OPTION_ARG_NONE, &no_values,
         "Do not seed the cases or compare what they compute"},
        {0},
    };
    g_autoptr(GError) error = NULL;
    g_auto(RunArgs) args;
    if (!run_args_parse(&args, "[PATH[::CASE]...] --from OLD --to NEW", SUMMARY,
                        OPTIONS_RUNNING | OPTIONS_SHARD | OPTIONS_COVERAGE, own, argc, argv,
                        &error))
        return exit_usage(error);
    Settings *selection = &args.selection;
    if (selection->pythons || selection->paddles) {
        print_error("upgrade takes its two Paddles from --from and --to, not --python or --paddle");
        return EXIT_USAGE;
    }
    g_autoptr(GPtrArray) declared = project_requirement_files();
    EACH (char, path, paddle_pair_has_version(&pair) && !no_requirements ? declared : NULL)
        append_path(&selection->withs, path);
    g_autoptr(GPtrArray) interpreters = paddle_pair_choose(&pair, selection->withs, &error);
    if (!interpreters) {
        exit_usage(error);
        if (declared->len && !no_requirements && strstr(error->message, "the requirements"))
            print_error("--no-requirements leaves out those that the project declares, and --with "
                        "names others");
        return EXIT_USAGE;
    }
    selection->interpreters = interpreters;
    selection->usual_mode = "default";
    selection->compare_values = !no_values;
    assume_layout(selection);
    return upgrade(&args);
}
