#include "plan/last_failed.h"

#include "base/array.h"
#include "base/places.h"
#include "record/views/breaks.h"
#include "store/latest.h"

/* `cases` is as in RunInfo. */
static void add_operands(LastFailed *last, const char *file, char **cases) {
    g_autofree char *path = place_absolute(file);
    guint before = last->operands->len;
    EACH_PAIR (pair, cases)
        if (pair[0] == file)
            g_ptr_array_add(last->operands, g_strconcat(path, "::", pair[1], NULL));
    if (last->operands->len == before)
        g_ptr_array_add(last->operands, g_steal_pointer(&path));
}

/* In an upgrade, an xfail does not excuse a failure. */
static bool is_red(const LastFailed *last, const Cell *cell) {
    return results_is_red(last->results, cell) || (last->is_upgrade && cell_has_failed(cell));
}

static void add_unfinished_files(LastFailed *last) {
    const RunInfo *info = &last->results->info;
    last->has_unknown_gaps = !info->files;
    last->keywords = info->settings.keywords;
    last->to_static = info->settings.to_static;
    g_autoptr(GPtrArray) files = results_unfinished_files(last->results);
    EACH (char, file, files) {
        g_hash_table_add(last->unfinished, file);
        add_operands(last, file, info->cases);
    }
}

LastFailed *last_failed_new(Results *results, bool is_upgrade) {
    LastFailed *last = g_new(LastFailed, 1);
    *last = (LastFailed){.results = results,
                         .is_upgrade = is_upgrade,
                         .operands = array_of_strings(),
                         .unfinished = g_hash_table_new(NULL, NULL),
                         .red_cases = table_by_string(NULL)};
    if (results_were_cut_short(results))
        add_unfinished_files(last);
    EACH (Cell, cell, results->cells)
        if (cell_is_unfinished_file(&cell->place) &&
            g_hash_table_add(last->unfinished, (char *)cell->file))
            add_operands(last, cell->file, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (Cell, cell, results->cells) {
        if (!is_red(last, cell))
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
    g_hash_table_unref(last->unfinished);
    g_hash_table_unref(last->red_cases);
    g_free(last);
}

static bool was_red(const LastFailed *last, const char *file, const char *name, Column column) {
    const Cell *cell = results_find(last->results, file, name, column);
    return cell && is_red(last, cell);
}

/* Values are compared only between columns that run together, and so are an upgrade's verdicts. */
static bool is_needed_for_comparison(const LastFailed *last, const Cell *cell, const char *group) {
    if (!cell || (!cell->differs && !cell->has_values && !last->is_upgrade))
        return false;
    g_autofree char *id = cell_id(cell);
    g_autofree char *class = g_strconcat(cell->file, "::", group, NULL);
    return g_hash_table_contains(last->red_cases, id) ||
           g_hash_table_contains(last->red_cases, class) ||
           g_hash_table_contains(last->red_cases, cell->file);
}

bool last_failed_has(const LastFailed *last, const char *file, const char *name, const char *group,
                     Column column, const char *mode) {
    return g_hash_table_contains(last->unfinished, file) || was_red(last, file, name, column) ||
           was_red(last, file, group, column) || was_red(last, file, "", column) ||
           was_red(last, file, "", (Column){column.paddle, mode}) ||
           is_needed_for_comparison(last, results_find(last->results, file, name, column), group);
}
