#include "base/array.h"
#include "base/error.h"
#include "base/glob.h"
#include "base/places.h"
#include "base/text.h"
#include "cli/commands.h"
#include "record/merge.h"
#include "report/terminal/history_report.h"
#include "store/history.h"

#include <stdio.h>

#define SUMMARY                                                                                    \
    "Lists the runs that the output folder remembers. For a file or a case, it shows since\n"      \
    "when each cell has been red, how its cause changed, its flake rate and its time."

enum { SHOWN_RUNS = 20, SHOWN_RUNS_OF_A_CASE = 10 };

static int import_records(const char *folder, char **paths) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Database) database = database_open(folder, true);
    guint added = 0;
    guint known = 0;
    for (guint taken; *paths && database_check(database, &error); paths += taken) {
        g_autoptr(Results) results = merge_read_next_run(paths, &taken, &error);
        if (!results)
            break;
        bool is_new = history_import(database, results);
        bool is_stored = database_check(database, NULL);
        added += is_stored && is_new;
        known += is_stored && !is_new;
    }
    history_settle(database);
    printf("Added %u run%s to the history", added, text_plural(added));
    if (known)
        printf("; it had %u already", known);
    puts(".");
    return error || !database_check(database, &error) ? exit_usage(error) : EXIT_GREEN;
}

static bool is_selected(const char *name, const char *selector, bool exactly) {
    g_autofree char *literal = glob_literal(selector);
    if (g_str_equal(name, selector) || g_strcmp0(name, literal) == 0)
        return true;
    return !exactly && (glob_matches(selector, name) ||
                        (g_str_has_prefix(name, selector) && strchr(".[", name[strlen(selector)])));
}

static int compare_histories(const void *a, const void *b) {
    return cell_compare((*(CellHistory *const *)a)->place, (*(CellHistory *const *)b)->place);
}

/* As for `run`, a selector that is no case's name is a class, a parametrised function or a glob. */
static bool select_cases(GPtrArray *histories, const char *selector, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    bool exactly = false;
    bool any = false;
    EACH (CellHistory, history, histories) {
        exactly |= is_selected(history->place->name, selector, true);
        any |= is_selected(history->place->name, selector, false);
        g_ptr_array_add(names, history->place->name);
    }
    if (!any) {
        const char *near = text_nearest_in(selector, names);
        return fail(error, "no run in the history had a case '%s' in that file%s%s%s", selector,
                    near ? "; did you mean '" : "", near ? near : "", near ? "'?" : "");
    }
    for (guint left = histories->len; left; left--)
        if (!is_selected(((CellHistory *)histories->pdata[left - 1])->place->name, selector,
                         exactly))
            g_ptr_array_remove_index_fast(histories, left - 1);
    return true;
}

static GPtrArray *histories_of(Database *database, const GPtrArray *runs, const char *operand,
                               GError **error) {
    g_auto(GStrv) parts = g_strsplit(operand, "::", 2);
    g_autofree char *file = place_in_root(parts[0] ? parts[0] : "");
    g_autoptr(GPtrArray) histories = cell_histories_new();
    cell_histories_add_file(histories, database, file);
    if (!histories->len && parts[0]) /* the name of a command is no path */
        cell_histories_add_file(histories, database, parts[0]);
    if (!histories->len)
        return fail_null(error,
                         "no run in the history had the file %s; name a test file, as in "
                         "tests/test_a.py::Class.method",
                         file);
    if (parts[1] && !select_cases(histories, parts[1], error))
        return NULL;
    g_ptr_array_sort(histories, compare_histories);
    cell_histories_fill(histories, database, runs, G_MAXUINT);
    return g_steal_pointer(&histories);
}

static int show(const char *folder, const char *operand, bool as_json, bool all) {
    g_autoptr(GError) error = NULL;
    if (!database_exists(folder))
        return exit_saying(
            "%s has no history yet; each 'irmatrix run' adds to it, and --out names another folder",
            folder);
    g_autoptr(Database) database = database_open(folder, false);
    database_begin(database, false);
    g_autoptr(GPtrArray) runs = stored_runs_load(database);
    g_autoptr(GPtrArray) histories = operand && database_check(database, NULL)
                                         ? histories_of(database, runs, operand, &error)
                                         : NULL;
    if (error || !database_check(database, &error))
        return exit_usage(error);
    if (as_json) {
        g_autoptr(json_t) whole = history_json(database, runs, histories);
        json_dumpf(whole, stdout, JSON_COMPACT | JSON_REAL_PRECISION(9));
        putchar('\n');
    } else {
        guint most = !operand ? SHOWN_RUNS : strstr(operand, "::") ? SHOWN_RUNS_OF_A_CASE : 1;
        history_print(database, runs, histories, all ? G_MAXUINT : most);
    }
    database_commit(database);
    return database_check(database, &error) ? EXIT_GREEN : exit_usage(error);
}

int history_main(int argc, char **argv) {
    g_autofree char *out = NULL;
    gboolean as_json = false;
    gboolean all = false;
    gboolean imports = false;
    const GOptionEntry entries[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "The output folder (default: reports/)", "DIR"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON, with the oldest run first"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &all, "List every run, not only the latest"},
        {"import", 0, 0, G_OPTION_ARG_NONE, &imports,
         "Add the given records, each a results.jsonl or its folder"},
        {0},
    };
    command_parse("[FILE[::CASE] | --import RECORD...]", SUMMARY, entries, &argc, argv);
    if (imports ? argc < 2 : argc > 2)
        return exit_saying("history takes one FILE[::CASE], or --import and the records to add");
    g_autofree char *folder = place_out(out);
    history_catch_up(folder);
    return imports ? import_records(folder, argv + 1)
                   : show(folder, argc > 1 ? argv[1] : NULL, as_json, all);
}
