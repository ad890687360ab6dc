#include "cli/recorded_run.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "base/text.h"
#include "cli/covered_run.h"
#include "cli/header.h"
#include "plan/order.h"
#include "plan/unmatched.h"
#include "record/record_reader.h"
#include "record/views/baseline.h"
#include "report/reports.h"
#include "report/terminal/changes.h"
#include "report/terminal/progress.h"
#include "report/terminal/terminal.h"
#include "runner/process/system.h"
#include "store/timings.h"

#include "plan/expression.h"
#include "plan/shared_imports.h"
#include "report/terminal/upgrade_report.h"
#include "session/causes/known_causes.h"
#include "store/history.h"
#include <stdio.h>

static int column_width(const GPtrArray *tasks) {
    size_t width = 0;
    EACH (Task, task, tasks) {
        size_t python = task->python ? strlen(task->python->label) + strlen("  sot_mgs10") : 0;
        width = MAX(width, strlen(task->mode) + python);
    }
    return (int)width;
}

Results *recorded_listing(Runner *runner, const RunArgs *args, const Plan *plan,
                          const GPtrArray *files, GError **error) {
    g_autoptr(json_t) header = json_object();
    g_autoptr(Results) results = results_new(header);
    g_autoptr(GPtrArray) tasks = plan_tasks(plan, files);
    RunOptions options = {.jobs = args->options.jobs, .list_only = true};
    bool listed = runner_run(runner, plan, tasks, &options, (ResultSinks){results}, error);
    return listed ? g_steal_pointer(&results) : NULL;
}

bool recorded_choose_expressions(Runner *runner, const RunArgs *args, Plan *plan, GError **error) {
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    for (char **keyword = plan->selection->keywords; keyword && *keyword; keyword++) {
        ExpressionResult parsed = expression_evaluate(*keyword, NULL, NULL);
        if (parsed.valid && parsed.has_operator)
            g_ptr_array_add(candidates, *keyword);
    }
    if (!candidates->len)
        return true;
    g_autoptr(Results) listing = recorded_listing(runner, args, plan, plan->files, error);
    EACH (char, keyword, candidates)
        if (!matches_has(plan->matches, keyword))
            g_ptr_array_add(plan->expressions, keyword);
    return listing != NULL;
}

static void print_page(const char *folder) {
    g_autofree char *working = g_get_current_dir();
    g_autofree char *page = g_build_filename(folder, "index.html", NULL);
    g_autofree char *relative = path_relative(page, working);
    g_autofree char *shown = text_one_line(g_str_has_prefix(relative, "..") ? page : relative);
    printf("Page: %s\n", shown);
}

int recorded_finish(Record *record, Results *results, int status, bool verbose) {
    const char *folder = record_folder(record);
    g_autoptr(GError) error = NULL;
    results->complete = true;
    results->exit_status = status;
    bool written = record_end(record, results, &error);
    if (written)
        history_keep(folder, results);
    written =
        written && timings_keep(folder, results, &error) && reports_write(results, folder, &error);
    if (!written && status != EXIT_USAGE) {
        results->exit_status = EXIT_USAGE;
        record_end(record, results, NULL);
    }
    char *fence = terminal_fence();
    if (!upgrade_print(results, verbose))
        terminal_summary(results, folder, verbose);
    if (results->baseline)
        changes_print(results, 0);
    terminal_unfence(fence);
    if (written)
        print_page(folder);
    else
        exit_usage(error);
    return results->exit_status;
}

static bool has_a_case(const Results *results) {
    EACH (Cell, cell, results->cells)
        if (*cell->name)
            return true;
    return false;
}

static int exit_status(const Runner *runner, const Plan *plan, const GPtrArray *files,
                       const Results *results) {
    if (runner_signal(runner))
        return EXIT_SIGNALLED + runner_signal(runner);
    int status = results_judge(results);
    bool matched = unmatched_report(plan, files, results);
    if (!matched && status != EXIT_RED && (results->cells->len || plan->selection->failed_in))
        return EXIT_USAGE;
    /* A file that skips itself must not make a misspelt -k green. */
    if (status == EXIT_GREEN && plan->selection->keywords && results->cells->len &&
        !has_a_case(results))
        return EXIT_NOTHING_RAN;
    return status;
}

/* Read before the record is opened, since it may be the last run in the same folder. */
static bool take_baseline(Results *results, const RunArgs *args, const Plan *plan, GError **error) {
    Results *baseline = args->baseline ? results_read(args->baseline, error) : NULL;
    const Interpreter *only =
        array_at(plan->interpreters, 1) ? NULL : array_at(plan->interpreters, 0);
    if (baseline)
        baseline_set(results, baseline, only ? only->label : NULL);
    return baseline || !args->baseline;
}

bool recorded_explain(const FinishedRun *run, GError **error) {
    return known_causes_find(
        &(CauseSearch){run->plan, run->sinks.results, run->sinks.record, run->runner}, error);
}

static StatusDetail status_detail(const RunArgs *args, const Results *results) {
    if (args->verbose && !args->quiet)
        return STATUS_ALL;
    return json_object_get(results->header, "upgrade") ? STATUS_NONE
           : args->quiet                               ? STATUS_RED
                                                       : STATUS_USUAL;
}

static void print_sharing_notes(const Runner *runner, bool verbose) {
    GPtrArray *notes = runner_sharing_notes(runner);
    EACH (char, note, verbose ? notes : NULL)
        print_error("note: %s", note);
    g_ptr_array_set_size(notes, 0);
}

static GPtrArray *tasks_to_run(Runner *runner, const Plan *plan, const Reuse *reuse,
                               const Timings *timings) {
    GPtrArray *tasks = plan_tasks(plan, reuse_files_to_run(reuse));
    order_tasks(timings, tasks);
    if (tasks->len && runner_is_traced(runner)) {
        runner_warm(runner, plan, tasks->pdata[0]); /* Paddle's import goes on meanwhile */
        shared_imports_choose(plan, tasks);
    }
    return tasks;
}

int recorded_run(Runner *runner, const RunArgs *args, const Plan *plan, const GPtrArray *files,
                 Results *results, RunExaminer *examine) {
    g_autoptr(Reuse) reuse =
        reuse_new(plan, files, args->out_folder,
                  args->selection.changed ? REUSE_GREEN : REUSE_NOTHING, args->options.repeat);
    return recorded_run_reusing(runner, args, plan, files, results, examine, reuse);
}

int recorded_run_reusing(Runner *runner, const RunArgs *args, const Plan *plan,
                         const GPtrArray *files, Results *results, RunExaminer *examine,
                         Reuse *reuse) {
    g_autoptr(GError) error = NULL;
    const char *folder = args->out_folder;
    g_autoptr(CoveredRun) covered = covered_run_begin(args, plan, &error);
    if (error || !take_baseline(results, args, plan, &error))
        return exit_usage(error);
    header_note_selection(results->header, plan, files);
    history_catch_up(folder);
    if (reuse_reasons(reuse))
        json_object_set(results->header, "changed", reuse_reasons(reuse));
    g_autoptr(Record) record = record_open(folder, results->header, &error);
    if (!record || !baseline_record(results, record, &error) ||
        !reuse_begin(reuse, results, record, &error))
        return exit_usage(error);
    g_autoptr(Timings) timings = timings_of_folder(folder);
    double started = seconds_now();
    g_autoptr(GPtrArray) tasks = tasks_to_run(runner, plan, reuse, timings);

    StatusLines lines = {column_width(tasks), status_detail(args, results)};
    char *fence = terminal_fence();
    if (reuse_reasons(reuse) && !args->quiet)
        terminal_reasons(reuse_reasons(reuse), files->len, args->verbose);
    Observer observer = progress_begin(&lines);
    FinishedRun run = {runner, args, plan, {results, record, &observer}};
    bool sound = runner_run(runner, plan, tasks, &args->options, run.sinks, &error);
    results->seconds = seconds_now() - started;
    reuse_take_traces(reuse, runner_take_traces(runner));
    sound = sound && (runner_signal(runner) || examine(&run, &error));
    progress_end(&lines);
    terminal_unfence(fence);
    print_sharing_notes(runner, args->verbose);
    sound = sound && (runner_signal(runner) || covered_run_finish(covered, folder, &error));
    int status = recorded_finish(record, results,
                                 sound ? exit_status(runner, plan, files, results) : EXIT_USAGE,
                                 args->verbose);
    fflush(stdout);
    reuse_keep(reuse, results);
    return sound ? status : exit_usage(error);
}
