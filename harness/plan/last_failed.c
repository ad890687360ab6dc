#include "plan/last_failed.h"

#include "base/array.h"
#include "base/places.h"
#include "store/latest.h"

static void add_operands(LastFailed *last, const char *file, char **selectors) {
    g_autofree char *path = place_absolute(file);
    for (char **selector = selectors; selector && *selector; selector++)
        g_ptr_array_add(last->operands, g_strconcat(path, "::", *selector, NULL));
    if (!selectors)
        g_ptr_array_add(last->operands, g_steal_pointer(&path));
}

static void add_unfinished_files(LastFailed *last) {
    const Results *results = last->results;
    json_t *selection = json_object_get(results->header, "selection");
    last->has_unknown_gaps = !selection;
    last->keywords = json_get_vector(selection, "keywords");
    last->to_static = json_get_vector(selection, "to_static");
    g_autoptr(GPtrArray) files = results_unfinished_files(results);
    EACH (char, file, files) {
        g_auto(GStrv) selectors = json_get_vector(json_object_get(selection, "cases"), file);
        g_hash_table_add(last->unfinished, file);
        add_operands(last, file, selectors);
    }
}

LastFailed *last_failed_new(Results *results) {
    LastFailed *last = g_new(LastFailed, 1);
    *last = (LastFailed){results, array_of_strings(), .unfinished = g_hash_table_new(NULL, NULL),
                         .red_cases = table_by_string(NULL)};
    if (results_were_cut_short(results))
        add_unfinished_files(last);
    EACH (Cell, cell, results->cells)
        if (cell_is_unfinished_file(cell) && g_hash_table_add(last->unfinished, (char *)cell->file))
            add_operands(last, cell->file, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (Cell, cell, results->cells) {
        if (!results_is_red(results, cell))
            continue;
        g_hash_table_add(last->red_cases, cell_id(cell));
        if (!g_hash_table_contains(last->unfinished, cell->file) &&
            g_hash_table_add(seen, (char *)cell->file))
            add_operands(last, cell->file, NULL);
    }
    return last;
}

void last_failed_free(LastFailed *last) {
    results_free(last->results);
    g_ptr_array_unref(last->operands);
    g_strfreev(last->keywords);
    g_strfreev(last->to_static);
    g_hash_table_unref(last->unfinished);
    g_hash_table_unref(last->red_cases);
    g_free(last);
}

static bool was_red(const LastFailed *last, const char *file, const char *name, Column column) {
    const Cell *cell = results_find(last->results, file, name, column);
    return cell && results_is_red(last->results, cell);
}

/* Values are compared only between columns that run together. */
static bool is_needed_for_comparison(const LastFailed *last, const Cell *cell) {
    if (!cell || (!cell->differs && !cell->has_values))
        return false;
    g_autofree char *id = cell_id(cell);
    return g_hash_table_contains(last->red_cases, id) ||
           g_hash_table_contains(last->red_cases, cell->file);
}

bool last_failed_has(const LastFailed *last, const char *file, const char *name, const char *group,
                     Column column, const char *mode) {
    return g_hash_table_contains(last->unfinished, file) || was_red(last, file, name, column) ||
           was_red(last, file, group, column) || was_red(last, file, "", column) ||
           was_red(last, file, "", (Column){column.paddle, mode}) ||
           is_needed_for_comparison(last, results_find(last->results, file, name, column));
}
