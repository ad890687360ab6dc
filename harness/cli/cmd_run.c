#include "cli/cmd_run.h"

#include "base/array.h"
#include "base/places.h"
#include "cli/commands.h"
#include "cli/header.h"
#include "cli/recorded_run.h"
#include "cli/run_hosts.h"
#include "cli/shard_header.h"

#include "cli/rerun_failed.h"
#include <stdio.h>

#define SUMMARY                                                                                    \
    "Runs each case under each IR, and shows which pass where.\n\n"                                \
    "A folder is searched for tests, and for the scripts and notebooks that rules name.\n"         \
    "The default is cases/ if there is one, and otherwise the whole project.\n"                    \
    "CASE is Class.method, a class, or a glob.\n\n"                                                \
    "Exit status: 0 green, 1 red, 2 bad usage, rules or environment, 5 no case ran,\n"             \
    "128+N stopped by signal N."

static bool is_one_cell(Runner *runner, const RunArgs *args, const Plan *plan,
                        const GPtrArray *files, GError **error) {
    g_autoptr(Results) listing = recorded_listing(runner, args, plan, files, error);
    if (!listing)
        return false;
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    EACH (Cell, cell, listing->cells)
        if (cell->outcome.verdict == VERDICT_NOTRUN)
            g_ptr_array_add(cells, cell);
    if (cells->len <= 1)
        return true;
    json_decref(listing->header);
    listing->header = header_new(args, plan);
    g_autofree char *first = results_rerun_command(listing, cells->pdata[0]);
    return fail(error,
                "--debug runs one cell, and this selects %u. The first of them is:\n  %s --debug",
                cells->len, first);
}

int run_with_args(const RunArgs *args, Results **results) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Plan) plan = plan_new(&args->selection, &error);
    if (!plan)
        return exit_usage(error);
    g_autoptr(json_t) header = header_new(args, plan);
    header_note_checkout(header, args);
    g_autoptr(GPtrArray) files = shard_choose_files(args, plan, header, &error);
    g_autoptr(Runner) runner = files ? runner_new(!args->selection.no_trace, &error) : NULL;
    if (!runner || !recorded_choose_expressions(runner, args, plan, &error) ||
        (args->options.debug && !is_one_cell(runner, args, plan, files, &error)))
        return exit_usage(error);
    *results = results_new(header);
    return recorded_run(runner, args, plan, files, *results, recorded_explain);
}

int run_main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    g_auto(RunArgs) args;
    if (!run_args_parse(&args, "[PATH[::CASE]...]", SUMMARY,
                        OPTIONS_RUNNING | OPTIONS_WHOLE_RUN | OPTIONS_COVERAGE | OPTIONS_SHARD,
                        NULL, argc, argv, &error))
        return exit_usage(error);
    args.selection.store_folder = args.selection.no_trace ? NULL : args.out_folder;
    if (args.hosts)
        return run_on_hosts(&args);
    g_autoptr(LastFailed) last = args.failed ? rerun_failed_choose(&args, &error) : NULL;
    if (last && !*args.selection.operands && !last->has_unknown_gaps) {
        puts(args.still_failing ? "No cell is still failing." : "No cell was red in the last run.");
        return EXIT_NOTHING_RAN;
    }
    g_autoptr(Results) results = NULL;
    return error ? exit_usage(error) : run_with_args(&args, &results);
}
