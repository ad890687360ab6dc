#include "base/array.h"
#include "base/places.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/header.h"
#include "cli/recorded_run.h"
#include "reuse/watch/impact.h"

#include <stdio.h>

#define SUMMARY                                                                                    \
    "Runs the cases, keeps Paddle imported, and on each save reruns the files that it affects.\n"  \
    "Ctrl-C ends it."

/* An editor saves in several steps. */
enum { SETTLE_MILLISECONDS = 8, MAX_NAMED = 5 };

typedef struct {
    RunArgs *args;
    Runner *runner;
    Monitor *monitor;
    Impact *impact;
    guint shown_files; /* in the last matrix, unless an error has come since */
    bool has_run;
    bool is_outdated; /* by a change during the last run */
} Watch;

static bool watch_sources(const Watch *watch, const Plan *plan, GError **error) {
    g_autofree char *out = place_out(watch->args->out);
    g_autofree char *rules = place_absolute("rules");
    EACH (char, folder, plan->searched) {
        g_autofree char *inside = g_build_filename(folder, "conftest.py", NULL);
        if (!monitor_add_tree(watch->monitor, folder, out, error) ||
            !monitor_add_file(watch->monitor, inside, G_MAXINT64, error))
            return false;
    }
    return monitor_add_tree(watch->monitor, rules, out, error);
}

static void print_state(const Plan *plan, const Results *results) {
    g_autoptr(GPtrArray) red = g_ptr_array_new();
    EACH (Cell, cell, results->cells)
        if (results_is_red(results, cell) && !g_ptr_array_find(red, cell->file, NULL))
            g_ptr_array_add(red, (char *)cell->file);
    g_ptr_array_sort(red, array_compare_strings);
    guint count = red->len;
    g_ptr_array_set_size(red, (int)MIN(count, MAX_NAMED));
    g_autofree char *names = array_join(red, ", ");
    g_autofree char *safe = text_one_line(names);
    printf("\nWatching %u file%s; %u red%s%s%s\n\n", plan->files->len,
           text_plural(plan->files->len), count, count ? ": " : "", safe,
           count > MAX_NAMED ? ", ..." : "");
    fflush(stdout);
}

static void take_changes_during_run(Watch *watch) {
    while (g_main_context_iteration(NULL, FALSE))
        continue;
    watch->is_outdated = impact_gather(watch->impact, true);
}

static bool run_affected(Watch *watch, Plan *plan, gint64 since, GError **error) {
    const RunArgs *args = watch->args;
    runner_refresh(watch->runner);
    if (!watch_sources(watch, plan, error) ||
        !recorded_choose_expressions(watch->runner, args, plan, error))
        return false;
    /* The first run is a full one, which shows what there is to watch. */
    g_autoptr(Reuse) reuse =
        reuse_new(plan, plan->files, args->out_folder,
                  watch->has_run ? REUSE_UNCHANGED : REUSE_NOTHING, args->options.repeat);
    if (watch->has_run && !reuse_files_to_run(reuse)->len &&
        watch->shown_files == plan->files->len) {
        take_changes_during_run(watch);
        return true;
    }
    g_autoptr(json_t) header = header_new(args, plan);
    json_object_set_new(header, "watched", json_true());
    g_autoptr(Results) results = results_new(header);
    recorded_run_reusing(watch->runner, args, plan, plan->files, results, recorded_explain, reuse);
    if (!results->complete)
        return fail(error, "the run could not start, so watching has ended");
    if (!impact_learn(watch->impact, plan->rules->texts, reuse_traces(reuse), since, error))
        return false;
    watch->has_run = true;
    watch->shown_files = plan->files->len;
    /* Before "Watching" is shown: whatever changes after that is the user's doing. */
    take_changes_during_run(watch);
    print_state(plan, results);
    return true;
}

static gboolean set_flag(void *flag) {
    *(bool *)flag = true;
    return G_SOURCE_REMOVE;
}

static void await_change(Watch *watch) {
    bool matters = watch->is_outdated;
    watch->is_outdated = false;
    while (!matters && !runner_signal(watch->runner)) {
        g_main_context_iteration(NULL, TRUE);
        matters = impact_gather(watch->impact, false);
    }
    bool settled = false;
    g_timeout_add(SETTLE_MILLISECONDS, set_flag, &settled);
    while (!settled)
        g_main_context_iteration(NULL, TRUE);
    impact_gather(watch->impact, false);
}

static int keep_watching(Watch *watch) {
    Settings *selection = &watch->args->selection;
    g_autoptr(GPtrArray) interpreters = NULL;
    for (bool first = true; !runner_signal(watch->runner); first = false) {
        gint64 since = g_get_real_time();
        g_autoptr(GError) error = NULL;
        g_autoptr(Plan) plan = plan_new(selection, &error);
        if (plan ? !run_affected(watch, plan, since, &error) : first)
            return exit_usage(error);
        watch->shown_files = plan ? watch->shown_files : G_MAXUINT;
        if (!plan)
            print_error("%s\nWaiting for that to be mended.", error->message);
        else if (plan->interpreters && !interpreters)
            selection->interpreters = interpreters = g_ptr_array_ref(plan->interpreters);
        await_change(watch);
    }
    return EXIT_SIGNALLED + runner_signal(watch->runner);
}

int watch_main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    g_auto(RunArgs) args;
    if (!run_args_parse(&args, "[PATH[::CASE]...]", SUMMARY, OPTIONS_RUNNING, NULL, argc, argv,
                        &error))
        return exit_usage(error);
    if (args.selection.no_trace) {
        print_error("watch needs to trace what each file depends on; leave out --no-trace");
        return EXIT_USAGE;
    }
    args.options.traces_programs = true;
    args.selection.store_folder = args.out_folder;
    g_autoptr(Runner) runner = runner_new(true, &error);
    g_autoptr(Monitor) monitor = runner ? monitor_new(&error) : NULL;
    if (!monitor)
        return exit_usage(error);
    g_autoptr(Impact) impact = impact_new(monitor);
    Watch watch = {&args, runner, monitor, impact};
    return keep_watching(&watch);
}
