#include "cli/rerun_failed.h"

#include "base/array.h"
#include "base/error.h"
#include "base/places.h"
#include "base/text.h"
#include "cli/header.h"
#include "record/record_reader.h"
#include "store/history.h"
#include "store/latest.h"

static void mention_older_cells(const char *folder, const LastFailed *last) {
    g_autoptr(Results) latest = database_exists(folder) ? history_latest(folder, NULL) : NULL;
    guint count = 0;
    EACH (Cell, cell, latest ? latest->cells : NULL)
        count += results_is_red(latest, cell) &&
                 !g_hash_table_contains(last->unfinished, cell->file) &&
                 !results_find(last->results, cell->file, cell->name, cell->column);
    if (count)
        print_error("note: %u cell%s that the last run did not have %s still red from earlier "
                    "runs; --still-failing runs %s too",
                    count, text_plural(count), count == 1 ? "is" : "are",
                    count == 1 ? "it" : "them");
}

static void add_pairs(json_t *words, GHashTable *seen, const json_t *pairs) {
    for (size_t i = 0; i + 1 < json_array_size(pairs); i += 2) {
        json_t *option = json_array_get(pairs, i);
        json_t *value = json_array_get(pairs, i + 1);
        if (json_is_string(option) && json_is_string(value) &&
            g_hash_table_add(
                seen, g_strconcat(json_string_value(option), json_string_value(value), NULL))) {
            json_array_append(words, option);
            json_array_append(words, value);
        }
    }
}

static void add_column(json_t *words, GHashTable *seen, const json_t *header, Column column) {
    g_autoptr(json_t) mode = json_pack("[ss]", "--mode", column.mode);
    add_pairs(words, seen, mode);
    if (!column.paddle)
        return;
    const json_t *environment =
        json_object_get(json_object_get(header, "environments"), column.paddle);
    add_pairs(words, seen, json_object_get(environment, "chosen_by"));
    add_pairs(words, seen, json_object_get(json_object_get(header, "paddles"), column.paddle));
}

/* The red cells may come from several runs, so their columns replace those of any one run. An
 * unfinished file has no columns, and needs that run's. */
static void gather_columns(Results *latest) {
    g_autoptr(GHashTable) seen = table_by_string(NULL);
    g_autoptr(GHashTable) red_cases = table_by_string(NULL);
    json_t *rerun = json_object_get(latest->header, "rerun");
    json_t *words = json_array();
    bool has_unfinished = false;
    EACH (Cell, cell, latest->cells) {
        has_unfinished |= cell_is_unfinished_file(cell);
        if (results_is_red(latest, cell) && cell->has_values)
            g_hash_table_add(red_cases, cell_id(cell));
    }
    if (has_unfinished)
        add_pairs(words, seen, json_object_get(rerun, "all_columns"));
    bool has_modes = g_strcmp0(json_string_value(json_array_get(words, 0)), "--mode") == 0;
    for (const char *const *mode = DEFAULT_MODES; has_unfinished && !has_modes && *mode; mode++)
        add_column(words, seen, latest->header, (Column){.mode = *mode});
    EACH (Cell, cell, latest->cells) {
        g_autofree char *id = cell->has_values ? cell_id(cell) : NULL;
        if (!cell_is_unfinished_file(cell) &&
            (results_is_red(latest, cell) || (id && g_hash_table_contains(red_cases, id))))
            add_column(words, seen, latest->header, cell->column);
    }
    json_object_set_new(rerun, "all_columns", words);
}

static LastFailed *read_still_failing(const char *folder, GError **error) {
    if (!database_exists(folder)) {
        fail(
            error,
            "%s has no history yet, so nothing is known to fail; run without --still-failing first",
            folder);
        return NULL;
    }
    Results *latest = history_latest(folder, error);
    if (latest)
        gather_columns(latest);
    return latest ? last_failed_new(latest) : NULL;
}

/* A run of its folder shows that it is gone, and until then it must not stop the others. */
static void drop_deleted_files(GPtrArray *operands) {
    for (guint left = operands->len; left; left--) {
        const char *path = operands->pdata[left - 1];
        if (g_regex_match_simple("\\.(py|ipynb|c)$", path, 0, 0) &&
            !g_file_test(path, G_FILE_TEST_EXISTS)) {
            print_error(
                "warning: %s was red and is gone; a run of its folder takes it out of the history",
                path);
            g_ptr_array_remove_index(operands, left - 1);
        }
    }
}

LastFailed *rerun_failed_choose(RunArgs *args, GError **error) {
    const char *folder = args->out_folder;
    history_catch_up(folder);
    Results *results = args->still_failing ? NULL : results_read(folder, error);
    LastFailed *last = args->still_failing ? read_still_failing(folder, error)
                       : results           ? last_failed_new(results)
                                           : NULL;
    if (!last)
        return NULL;
    if (args->still_failing)
        drop_deleted_files(last->operands);
    else
        mention_older_cells(folder, last);
    Settings *selection = &args->selection;
    header_recall(last->results->header, args);
    selection->failed_in = last;
    if (!selection->operands)
        selection->operands = g_strdupv(array_vector(last->operands));
    if (!selection->keywords)
        selection->keywords = g_strdupv(last->keywords);
    if (!selection->to_static)
        selection->to_static = g_strdupv(last->to_static);
    return last;
}
