#include "session/run.h"

#include "base/array.h"
#include "session/describe.h"
#include "session/recorded_run.h"
#include "session/rerun_failed.h"
#include "session/run_hosts.h"
#include "session/upgrade.h"
#include "session/working_trees.h"

#include "plan/steps.h"
#include "report/terminal/next_command.h"
#include "session/fix/fix.h"
#include <stdio.h>

static bool is_one_cell(Session *session, const RunInfo *info, const GPtrArray *files) {
    g_autoptr(Results) listing = session_list(session, files);
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    EACH (Cell, cell, listing->cells)
        if (cell->outcome.verdict == VERDICT_NOTRUN && !steps_is_awaited(session->plan, cell->file))
            g_ptr_array_add(cells, cell);
    if (!session_is_sound(session) || cells->len <= 1)
        return session_is_sound(session);
    listing->info = *info;
    g_autofree char *first = results_rerun_command(listing, cells->pdata[0]);
    return fail(&session->error,
                "--debug runs one cell, and this selects %u. The first of them is:\n  %s --debug",
                cells->len, first);
}

static int run_here(const PlanRequest *request, bool is_upgrade, Results **results) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Session) session = session_new(request, NULL, &error);
    if (!session ||
        !working_trees_settle(is_upgrade || working_trees_are_needed(session->plan), &error))
        return exit_usage(error);
    const Plan *plan = session->plan;
    RunInfo info = describe_run(plan);
    describe_checkout(&info);
    g_autoptr(GPtrArray) files = describe_shard(&info, plan, &session->error);
    if (!files || (session->options.debug && !is_one_cell(session, &info, files)))
        return session_exit(session);
    g_autoptr(Reuse) reuse =
        reuse_new(plan, files, plan->settings.changed ? REUSE_GREEN : REUSE_NOTHING);
    int status = recorded_run(session, info, files, reuse);
    if (results)
        *results = g_steal_pointer(&session->sinks.results);
    return status;
}

int run_start(Settings settings, Results **results) {
    g_autoptr(GError) error = NULL;
    const Settings typed = settings;
    if (!fix_prepare(&settings, &error))
        return exit_usage(error);
    if (settings.hosts)
        return run_on_hosts(&settings);
    g_autoptr(LastFailed) last = settings.failed ? rerun_failed_choose(&settings, &error) : NULL;
    if (error)
        return exit_usage(error);
    if (last && !*settings.operands && !last->has_unknown_gaps) {
        puts(settings.still_failing ? "No cell is still failing."
                                    : "No cell was red in the last run.");
        return EXIT_NOTHING_RAN;
    }
    /* Those who want the results run models, which write nothing into the project. */
    if (!results && !working_trees_open(&settings, &error))
        return exit_usage(error);
    bool is_upgrade = settings.is_upgrade;
    g_autoptr(GPtrArray) pair = is_upgrade ? upgrade_prepare(&settings, &error) : NULL;
    if (settings.auto_setup && !is_upgrade)
        upgrade_set_up_alike(&settings, &error);
    PlanRequest request = {
        .settings = settings, .interpreters = pair, .failed_in = last, .uses_store = true};
    g_autoptr(Results) own = NULL;
    int status =
        error ? exit_usage(error) : run_here(&request, is_upgrade, results ? results : &own);
    if (own && own->info.kind == RUN_UPGRADE)
        next_command_print(&typed, own, status);
    return working_trees_close(status);
}
