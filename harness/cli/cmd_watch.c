#include "base/array.h"
#include "base/places.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/header.h"
#include "cli/recorded_run.h"
#include "watch/impact.h"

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
} Watch;

static bool watch_sources(const Watch *watch, const Plan *plan, GError **error) {
    g_autofree char *out = place_out(watch->args->out);
    g_autofree char *rules = place_absolute("rules");
    EACH (char, folder, plan->searched)
        if (!monitor_add_tree(watch->monitor, folder, out, error))
            return false;
    return monitor_add_tree(watch->monitor, rules, out, error);
}

static void print_state(const Watch *watch, const Plan *plan) {
    g_autoptr(GPtrArray) red = impact_red_files(watch->impact, plan);
    guint count = red->len;
    g_ptr_array_set_size(red, (int)MIN(count, MAX_NAMED));
    g_autofree char *names = array_join(red, ", ");
    g_autofree char *safe = text_one_line(names);
    printf("\nWatching %u file%s; %u red%s%s%s\n\n", plan->files->len,
           text_plural(plan->files->len), count, count ? ": " : "", safe,
           count > MAX_NAMED ? ", ..." : "");
    fflush(stdout);
}

static bool run_affected(const Watch *watch, Plan *plan, gint64 since, GError **error) {
    if (!watch_sources(watch, plan, error) ||
        !recorded_choose_expressions(watch->runner, watch->args, plan, error))
        return false;
    g_autoptr(GPtrArray) files = impact_resolve(watch->impact, plan);
    if (!files->len)
        return true;
    g_autoptr(json_t) header = header_new(watch->args, plan);
    g_autoptr(Results) results = results_new(header);
    recorded_run(watch->runner, watch->args, plan, files, results, recorded_explain);
    if (!results->complete)
        return fail(error, "the run could not start, so watching has ended");
    if (!impact_learn(watch->impact, plan, files, results, since, error))
        return false;
    print_state(watch, plan);
    return true;
}

static gboolean set_flag(void *flag) {
    *(bool *)flag = true;
    return G_SOURCE_REMOVE;
}

static void await_change(const Watch *watch) {
    while (g_main_context_iteration(NULL, FALSE))
        continue;
    bool matters = impact_gather(watch->impact, true);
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

static int keep_watching(const Watch *watch) {
    SelectionOptions *selection = &watch->args->selection;
    g_autoptr(GPtrArray) interpreters = NULL;
    for (bool first = true; !runner_signal(watch->runner); first = false) {
        gint64 since = g_get_real_time();
        g_autoptr(GError) error = NULL;
        g_autoptr(Plan) plan = plan_new(selection, &error);
        if (plan ? !run_affected(watch, plan, since, &error) : first)
            return exit_usage(error);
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
    args.options.watched = true;
    g_autoptr(Runner) runner = runner_new(true, &error);
    g_autoptr(Monitor) monitor = runner ? monitor_new(&error) : NULL;
    if (!monitor)
        return exit_usage(error);
    g_autoptr(Impact) impact = impact_new(runner, monitor);
    Watch watch = {&args, runner, monitor, impact};
    return keep_watching(&watch);
}
