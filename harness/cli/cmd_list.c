#include "base/array.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/run_args.h"
#include "plan/unmatched.h"
#include "record/views/matrix.h"
#include "session/describe.h"
#include "session/session.h"

static void print_row(const Row *row) {
    g_autofree char *id = cell_id(row->cells->pdata[0]);
    g_autoptr(GString) line = g_string_new(id);
    const char *separator = "  ";
    EACH (Cell, cell, row->cells) {
        const Attempt *outcome = &cell->outcome;
        g_string_append_printf(line, "%s%s", separator, column_name(cell->column));
        g_autofree char *headline = attempt_headline(outcome);
        if (outcome->verdict != VERDICT_NOTRUN)
            g_string_append_printf(line, " [%s: %s]", verdict_name(outcome->verdict), headline);
        separator = ", ";
    }
    text_print_line("%s", line->str);
}

static void print_json(const Row *row) {
    EACH (Cell, cell, row->cells) {
        g_autoptr(json_t) line = cell_to_json(cell);
        json_print_line(line);
    }
}

static int exit_status(const Results *listing, bool may_be_empty) {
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
    Settings settings =
        run_args_parse("[PATH[::CASE]...]",
                       "Lists the cases that run would select, each with its columns.\n"
                       "Files are imported in each mode, but no case runs and nothing is written.",
                       FOR_SHARDS, own, argc, argv);
    settings.no_trace = true;
    g_autoptr(Session) session = session_new(&(PlanRequest){.settings = settings}, NULL, &error);
    if (!session)
        return exit_usage(error);
    RunInfo info = describe_run(session->plan);
    g_autoptr(GPtrArray) files = describe_shard(&info, session->plan, &session->error);
    g_autoptr(Results) results = session_list(session, files);
    if (!session_is_sound(session))
        return session_exit(session);
    g_autoptr(Matrix) matrix = matrix_new(results);
    EACH (Row, row, matrix->rows)
        (as_json ? print_json : print_row)(row);
    int status = exit_status(results, info.shard.may_be_empty);
    bool matched = unmatched_report(session->sinks.matches, session->plan, files, results);
    return matched || status != EXIT_GREEN ? status : EXIT_USAGE;
}
