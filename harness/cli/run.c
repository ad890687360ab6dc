#include "cli/run.h"

#include "base/list.h"
#include "base/places.h"
#include "cli/commands.h"
#include "cli/header.h"
#include "cli/recorded_run.h"
#include "cli/run_hosts.h"

#include "results/reader.h"

#include <stdio.h>

#define SUMMARY                                                                                    \
    "Runs each case under each IR, and shows which pass where.\n\n"                                \
    "A folder is searched for test_*.py files and cmocka programs; the default is cases/.\n"       \
    "CASE is Class.method, a class, or a glob.\n\n"                                                \
    "Exit status: 0 green, 1 red, 2 bad usage, rules or environment, 5 no case ran,\n"             \
    "128+N stopped by signal N."

/* Narrows the line to the last run's red cells, in the columns that it ran. */
static Results *choose_failed(RunLine *line, GError **error) {
    g_autofree char *folder = place_out(line->out);
    Results *last = results_read(folder, error);
    if (!last)
        return NULL;
    if (!last->complete)
        complain("warning: the last run was cut short, so it may have missed failures");
    header_recall(last->header, line);
    line->choices.failed_in = last;
    if (line->choices.operands)
        return last;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) paths = list_of_strings();
    EACH (Cell, cell, last->cells)
        if (results_is_red(last, cell) && g_hash_table_add(seen, (char *)cell->file))
            g_ptr_array_add(paths, place_absolute(cell->file));
    line->choices.operands = g_strdupv(list_vector(paths));
    return last;
}

static bool is_one_cell(Runner *runner, const RunLine *line, const Plan *plan,
                        const GPtrArray *files, GError **error) {
    g_autoptr(Results) listing = recorded_listing(runner, line, plan, files, error);
    if (!listing)
        return false;
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    EACH (Cell, cell, listing->cells)
        if (cell->outcome.verdict == VERDICT_NOTRUN)
            g_ptr_array_add(cells, cell);
    if (cells->len <= 1)
        return true;
    json_decref(listing->header);
    listing->header = header_new(line, plan);
    g_autofree char *first = results_rerun_command(listing, cells->pdata[0]);
    return fail(error,
                "--debug runs one cell, and this selects %u. The first of them is:\n  %s --debug",
                cells->len, first);
}

int run_line(const RunLine *line) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Plan) plan = plan_new(&line->choices, &error);
    if (!plan)
        return refuse(error);
    g_autoptr(json_t) header = header_new(line, plan);
    g_autoptr(GPtrArray) files = run_line_files(line, plan, header, &error);
    g_autoptr(Runner) runner = files ? runner_new(false, &error) : NULL;
    if (!runner || (line->options.debug && !is_one_cell(runner, line, plan, files, &error)))
        return refuse(error);
    g_autoptr(Results) results = results_new(header);
    return recorded_run(runner, line, plan, files, results);
}

int run_main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    g_auto(RunLine) line;
    if (!run_line_parse(&line, "[PATH[::CASE]...]", SUMMARY,
                        TAKES_RUNNING | TAKES_WHOLE_RUN | TAKES_SHARD, NULL, argc, argv, &error))
        return refuse(error);
    if (line.hosts)
        return run_on_hosts(&line);
    g_autoptr(Results) last = line.failed ? choose_failed(&line, &error) : NULL;
    if (last && !*line.choices.operands) {
        puts("No cell was red in the last run.");
        return EXIT_NOTHING_RAN;
    }
    return error ? refuse(error) : run_line(&line);
}
