#include "session/watch/watch.h"

#include "base/array.h"
#include "base/places.h"
#include "base/text.h"
#include "reuse/watch/impact.h"
#include "session/describe.h"
#include "session/recorded_run.h"
#include "session/working_trees.h"

#include <stdio.h>

/* An editor saves in several steps. */
enum { SETTLE_MILLISECONDS = 8, MAX_NAMED = 5 };

typedef struct {
    Settings settings;
    Runner *runner;
    Monitor *monitor;
    Impact *impact;
    guint shown_files; /* in the last matrix, unless an error has come since */
    bool has_trees;
    bool has_run;
    bool is_outdated; /* by a change during the last run */
} Watch;

static bool watch_sources(const Watch *watch, const Plan *plan, GError **error) {
    const char *out = settings_out(&watch->settings);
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
    watch->is_outdated = impact_gather_after_run(watch->impact);
}

/* A fork server is in a tree from its start or never, so a change of the columns takes new ones. */
static bool settle_trees(Watch *watch, Session *session, GError **error) {
    bool are_needed = working_trees_are_needed(session->plan);
    if (are_needed != watch->has_trees) {
        g_clear_pointer(&watch->runner, runner_free);
        watch->has_trees = are_needed;
        if (are_needed)
            working_trees_open(&watch->settings, NULL);
        else
            working_trees_close(0);
        session->runner = watch->runner = runner_new(true, error);
    }
    return watch->runner && working_trees_settle(are_needed, error);
}

static bool run_affected(Watch *watch, Session *session, gint64 since, GError **error) {
    const Plan *plan = session->plan;
    if (!settle_trees(watch, session, error))
        return false;
    runner_refresh(watch->runner);
    if (!watch_sources(watch, plan, error))
        return false;
    /* The first run is a full one, which shows what there is to watch. */
    g_autoptr(Reuse) reuse =
        reuse_new(plan, plan->files, watch->has_run ? REUSE_UNCHANGED : REUSE_NOTHING);
    if (watch->has_run && !reuse_files_to_run(reuse)->len &&
        watch->shown_files == plan->files->len) {
        take_changes_during_run(watch);
        return true;
    }
    RunInfo info = describe_run(plan);
    info.kind = RUN_WATCHED;
    recorded_run(session, info, plan->files, reuse);
    const Results *results = session->sinks.results;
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
        matters = impact_gather(watch->impact);
    }
    bool settled = false;
    g_timeout_add(SETTLE_MILLISECONDS, set_flag, &settled);
    while (!settled)
        g_main_context_iteration(NULL, TRUE);
    impact_gather(watch->impact);
}

static int keep_watching(Watch *watch) {
    g_autoptr(GPtrArray) interpreters = NULL;
    for (bool first = true; !runner_signal(watch->runner); first = false) {
        gint64 since = g_get_real_time();
        g_autoptr(GError) error = NULL;
        PlanRequest request = {
            .settings = watch->settings, .interpreters = interpreters, .uses_store = true};
        g_autoptr(Session) session = session_new(&request, watch->runner, &error);
        if (session ? !run_affected(watch, session, since, &error) : first)
            return exit_usage(error);
        if (!session) {
            watch->shown_files = G_MAXUINT;
            print_error("%s\nWaiting for that to be mended.", error->message);
        } else if (session->plan->interpreters && !interpreters) {
            interpreters = g_ptr_array_ref(session->plan->interpreters);
        }
        await_change(watch);
    }
    return EXIT_SIGNALLED + runner_signal(watch->runner);
}

int watch_start(Settings settings) {
    settings.run.traces_programs = true;
    g_autoptr(GError) error = NULL;
    working_trees_open(&settings, NULL);
    Watch watch = {.settings = settings, .runner = runner_new(true, &error), .has_trees = true};
    g_autoptr(Monitor) monitor = watch.monitor = watch.runner ? monitor_new(&error) : NULL;
    g_autoptr(Impact) impact = monitor ? impact_new(monitor, settings_out(&settings)) : NULL;
    watch.impact = impact;
    int status = monitor ? keep_watching(&watch) : exit_usage(error);
    g_clear_pointer(&watch.runner, runner_free);
    return working_trees_close(status);
}
