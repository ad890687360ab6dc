#include "base/array.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/recorded_run.h"
#include "cli/shard_header.h"
#include "plan/unmatched.h"
#include "record/views/matrix.h"

#include <stdio.h>

static void print_row(const Row *row) {
    g_autofree char *id = cell_id(row->cells->pdata[0]);
    g_autoptr(GString) line = g_string_new(id);
    const char *separator = "  ";
    EACH (Cell, cell, row->cells) {
        const Attempt *outcome = &cell->outcome;
        g_string_append_printf(line, "%s%s", separator, column_name(cell->column));
        if (outcome->verdict != VERDICT_NOTRUN)
            g_string_append_printf(line, " [%s: %.*s]", verdict_name(outcome->verdict),
                                   (int)strcspn(outcome->message, "\n"), outcome->message);
        separator = ", ";
    }
    g_autofree char *safe = text_one_line(line->str);
    puts(safe);
}

static void print_json(const Row *row) {
    EACH (Cell, cell, row->cells) {
        g_autoptr(json_t) line = cell_to_json(cell);
        json_dumpf(line, stdout, JSON_COMPACT | JSON_ENSURE_ASCII);
        putchar('\n');
    }
}

static int exit_status(const Results *listing, const json_t *header) {
    bool may_be_empty = json_get_bool(json_object_get(header, "shard"), "may_be_empty");
    int status = may_be_empty ? EXIT_GREEN : EXIT_NOTHING_RAN;
    EACH (Cell, cell, listing->cells) {
        if (verdict_is_red(cell->outcome.verdict) && cell->outcome.verdict != VERDICT_NOTRUN)
            return EXIT_RED;
        status = EXIT_GREEN;
    }
    return status;
}

int list_main(int argc, char **argv) {
    gboolean as_json = FALSE;
    const GOptionEntry own[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json,
         "A line of JSON for each cell, as in the record"},
        {0},
    };
    g_autoptr(GError) error = NULL;
    g_auto(RunArgs) args;
    if (!run_args_parse(&args, "[PATH[::CASE]...]",
                        "Lists the cases that run would select, each with its columns.\n"
                        "Files are imported in each mode, but no case runs and nothing is written.",
                        OPTIONS_SHARD, own, argc, argv, &error))
        return exit_usage(error);
    g_autoptr(Plan) plan = plan_new(&args.selection, &error);
    g_autoptr(json_t) header = json_object();
    g_autoptr(GPtrArray) files = plan ? shard_choose_files(&args, plan, header, &error) : NULL;
    g_autoptr(Runner) runner = files ? runner_new(false, &error) : NULL;
    g_autoptr(Results) results = runner && recorded_choose_expressions(runner, &args, plan, &error)
                                     ? recorded_listing(runner, &args, plan, files, &error)
                                     : NULL;
    if (!results)
        return exit_usage(error);
    if (runner_signal(runner))
        return EXIT_SIGNALLED + runner_signal(runner);
    g_autoptr(Matrix) matrix = matrix_new(results);
    EACH (Row, row, matrix->rows)
        (as_json ? print_json : print_row)(row);
    int status = exit_status(results, header);
    bool matched = unmatched_report(plan, files, results);
    return matched || status != EXIT_GREEN ? status : EXIT_USAGE;
}
