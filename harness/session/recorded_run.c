#include "session/recorded_run.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "base/text.h"
#include "plan/order.h"
#include "plan/unmatched.h"
#include "record/record_reader.h"
#include "record/views/baseline.h"
#include "report/reports.h"
#include "report/terminal/changes.h"
#include "report/terminal/progress.h"
#include "report/terminal/terminal.h"
#include "runner/process/system.h"
#include "session/covered_run.h"
#include "session/describe.h"
#include "store/timings.h"

#include "plan/servers.h"
#include "plan/steps.h"
#include "report/coverage/coverage.h"
#include "report/terminal/upgrade_report.h"
#include "session/causes/known_causes.h"
#include "session/fix/fix.h"
#include "session/project_coverage.h"
#include "session/upgrade.h"
#include "session/working_trees.h"
#include "store/history.h"
#include "trees/kept_files.h"
#include <stdio.h>

static int column_width(const GPtrArray *tasks) {
    size_t width = 0;
    EACH (Task, task, tasks) {
        size_t python = task->python ? strlen(task->python->label) + strlen("  sot_mgs10") : 0;
        width = MAX(width, strlen(task->mode) + python);
    }
    return (int)width;
}

static void print_output(const char *label, const char *folder, const char *name) {
    g_autofree char *working = g_get_current_dir();
    g_autofree char *page = g_build_filename(folder, name, NULL);
    g_autofree char *relative = path_relative(page, working);
    g_autofree char *shown = text_one_line(g_str_has_prefix(relative, "..") ? page : relative);
    printf("%s: %s\n", label, shown);
}

/* Ends a record whose cells are all in: writes its last line, the summary, the timings and the
 * reports. `status` is what the run came to so far; the final one is returned. */
static int finish(Record *record, Results *results, int status, bool verbose) {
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
    if (json_get_integer(results->edits, "edits"))
        print_output("Patch", folder, PATCH_NAME);
    if (written)
        print_output("Page", folder, "index.html");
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

static int exit_status(const Session *session, const GPtrArray *files) {
    if (session->error)
        return EXIT_USAGE;
    if (runner_signal(session->runner))
        return EXIT_SIGNALLED + runner_signal(session->runner);
    const Plan *plan = session->plan;
    const Results *results = session->sinks.results;
    int status = run_judge(results);
    bool matched = unmatched_report(session->sinks.matches, plan, files, results);
    if (!matched && status != EXIT_RED && (results->cells->len || plan->failed_in))
        return EXIT_USAGE;
    /* A file that skips itself must not make a misspelt -k green. */
    if (status == EXIT_GREEN && plan->settings.keywords && results->cells->len &&
        !has_a_case(results))
        return EXIT_NOTHING_RAN;
    return status;
}

/* Read before the record is opened, since it may be the last run in the same folder. */
static bool take_baseline(Results *results, const Plan *plan, GError **error) {
    if (!plan->settings.baseline)
        return true;
    Results *baseline = results_read(plan->settings.baseline, error);
    const Interpreter *only =
        array_at(plan->interpreters, 1) ? NULL : array_at(plan->interpreters, 0);
    if (baseline)
        baseline_set(results, baseline, only ? only->label : NULL);
    return baseline != NULL;
}

static StatusDetail status_detail(const RunInfo *info) {
    if (info->settings.verbose && !info->settings.quiet)
        return STATUS_ALL;
    if (info->kind == RUN_UPGRADE)
        return STATUS_NONE;
    return info->settings.quiet ? STATUS_RED : STATUS_USUAL;
}

static void print_sharing_notes(const Runner *runner, bool verbose) {
    GPtrArray *notes = runner_sharing_notes(runner);
    EACH (char, note, notes)
        if (verbose)
            print_error("note: %s", note);
    g_ptr_array_set_size(notes, 0);
}

static void choose_tasks(Session *session, const GPtrArray *files) {
    const Plan *plan = session->plan;
    g_autoptr(Timings) timings = timings_of_folder(settings_out(&plan->settings));
    GPtrArray *tasks = session->tasks = plan_tasks(plan, files);
    steps_mark_needed(plan, tasks);
    order_tasks(timings, tasks);
    EACH (Task, task, tasks) {
        if (task_names_paddle(task)) {
            runner_warm(session->runner, plan, task); /* Paddle's import goes on meanwhile */
            break;
        }
    }
    servers_choose(plan, tasks, runner_is_traced(session->runner));
}

static void run_and_explain(Session *session, guint files, Reuse *reuse) {
    Results *results = session->sinks.results;
    const RunInfo *info = &results->info;
    double started = seconds_now();
    choose_tasks(session, reuse_files_to_run(reuse));
    StatusLines lines = {.column_width = column_width(session->tasks),
                         .detail = status_detail(info),
                         .reports_silence =
                             !info->settings.quiet &&
                             (info->kind == RUN_UPGRADE || info->settings.compare_values)};
    char *fence = terminal_fence();
    if (info->changed && !info->settings.quiet)
        terminal_reasons(info->changed, files, info->settings.verbose);
    Observer observer = progress_begin(&lines);
    session->sinks.observer = &observer;
    runner_run(session->runner, session->plan, session->tasks, &session->options, session->sinks,
               &session->error);
    results->seconds = seconds_now() - started;
    reuse_take_traces(reuse, runner_take_traces(session->runner));
    if (info->kind == RUN_UPGRADE)
        upgrade_examine(session);
    else
        known_causes_find(&(CauseSearch){.session = session, .results = results});
    session->sinks.observer = NULL;
    progress_end(&lines);
    terminal_unfence(fence);
    print_sharing_notes(session->runner, info->settings.verbose);
}

int recorded_run(Session *session, RunInfo info, const GPtrArray *files, Reuse *reuse) {
    const Plan *plan = session->plan;
    const char *folder = settings_out(&plan->settings);
    GError **error = &session->error;
    struct timespec began;
    clock_gettime(CLOCK_REALTIME, &began);
    describe_selection(&info, plan, files);
    info.changed = reuse_reasons(reuse);
    Results *results = session->sinks.results = results_new(&info);
    g_autoptr(CoveredRun) covered = covered_run_begin(plan, error);
    if (*error || !take_baseline(results, plan, error))
        return session_exit(session);
    history_catch_up(folder);
    g_autoptr(Record) record = session->sinks.record = record_open(folder, &info, error);
    if (!record || !baseline_record(results, record, error) ||
        !reuse_begin(reuse, session->sinks, error))
        return session_exit(session);

    kept_files_remove(folder);
    run_and_explain(session, files->len, reuse);
    project_coverage_report(session);
    if (session_is_sound(session))
        covered_run_finish(covered, folder, error);
    int status = exit_status(session, files);
    bool fixes = fix_is_wanted(&plan->settings) && status != EXIT_USAGE && status < EXIT_SIGNALLED;
    /* What this run has written and read must be noted before any other run or edit. */
    if (fixes) {
        working_trees_report(&plan->settings);
        reuse_keep(reuse, results);
        status = fix_project(session, began, status);
    }
    status = finish(record, results, status, info.settings.verbose);
    session->sinks.record = NULL;
    if (!fixes) {
        working_trees_report(&plan->settings);
        fflush(stdout);
        reuse_keep(reuse, results);
    }
    return *error ? session_exit(session) : status;
}

int recorded_merge(MergeInputs *parts, const RunInfo *info, const char *folder) {
    g_autoptr(GError) error = NULL;
    history_catch_up(folder);
    g_autoptr(Record) record = record_open(folder, info, &error);
    g_autoptr(Results) whole = results_new(info);
    if (!record || !merge_inputs_join(parts, record, whole, &error) ||
        !coverage_join((const char *const *)array_vector(parts->folders), folder, &error))
        return exit_usage(error);
    int status = finish(record, whole, merge_inputs_judge(parts, whole), false);
    EACH (char, gap, parts->gaps)
        print_error("%s", gap);
    return status;
}
