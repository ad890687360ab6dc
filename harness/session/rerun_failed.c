#include "session/rerun_failed.h"

#include "base/array.h"
#include "base/error.h"
#include "base/places.h"
#include "base/text.h"
#include "record/record_reader.h"
#include "rules/mode.h"
#include "store/history.h"
#include "store/latest.h"

static void mention_older_cells(const char *folder, const LastFailed *last) {
    g_autoptr(Results) latest = database_exists(folder) ? history_latest(folder, NULL) : NULL;
    if (!latest)
        return;
    guint count = 0;
    EACH (Cell, cell, latest->cells)
        count += results_is_red(latest, cell) &&
                 !g_hash_table_contains(last->unfinished, cell->file) &&
                 !results_find(last->results, cell->file, cell->name, cell->column);
    if (count)
        print_error("note: %u cell%s that the last run did not have %s still red from earlier "
                    "runs; --still-failing runs %s too",
                    count, text_plural(count), count == 1 ? "is" : "are",
                    count == 1 ? "it" : "them");
}

static void add_column(RunInfo *info, Column column) {
    Settings *settings = &info->settings;
    settings->modes = texts_with(settings->modes, column.mode);
    PaddleInfo paddle = run_info_paddle(info, column.paddle);
    EACH_TEXT (with, paddle.withs)
        settings->withs = texts_with(settings->withs, *with);
    if (!paddle.chosen_by || g_strv_length(paddle.chosen_by) != 2)
        return;
    if (g_str_equal(paddle.chosen_by[0], "--python"))
        settings->pythons = texts_with(settings->pythons, paddle.chosen_by[1]);
    else
        settings->paddles = texts_with(settings->paddles, paddle.chosen_by[1]);
}

/* The red cells may come from several runs, so their columns replace those of any one run. An
 * unfinished file has no columns, and needs that run's. */
static void gather_columns(Results *results) {
    g_autoptr(GHashTable) red_cases = table_by_string(NULL);
    bool has_unfinished = false;
    EACH (Cell, cell, results->cells) {
        has_unfinished |= cell_is_unfinished_file(&cell->place);
        if (results_is_red(results, cell) && cell->has_values)
            g_hash_table_add(red_cases, cell_id(cell));
    }
    Settings *settings = &results->info.settings;
    if (!has_unfinished)
        settings->modes = settings->pythons = settings->paddles = settings->withs = NULL;
    else if (!settings->modes)
        EACH_TEXT (mode, (char **)DEFAULT_MODES)
            settings->modes = texts_append(settings->modes, *mode);
    EACH (Cell, cell, results->cells) {
        g_autofree char *id = cell->has_values ? cell_id(cell) : NULL;
        if (!cell_is_unfinished_file(&cell->place) &&
            (results_is_red(results, cell) || (id && g_hash_table_contains(red_cases, id))))
            add_column(&results->info, cell->column);
    }
}

static Results *read_still_failing(const char *folder, GError **error) {
    if (database_exists(folder))
        return history_latest(folder, error);
    fail(error,
         "%s has no history yet, so nothing is known to fail; run without --still-failing first",
         folder);
    return NULL;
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

LastFailed *rerun_failed_choose(Settings *settings, GError **error) {
    const char *folder = settings_out(settings);
    history_catch_up(folder);
    Results *results =
        settings->still_failing ? read_still_failing(folder, error) : results_read(folder, error);
    if (!results)
        return NULL;
    if (settings->is_upgrade && settings->still_failing)
        results->info.settings.modes = NULL;
    else if (!settings->is_upgrade && (settings->still_failing || results->info.gaps))
        gather_columns(results);
    LastFailed *last = last_failed_new(results, settings->is_upgrade);
    if (settings->still_failing)
        drop_deleted_files(last->operands);
    else
        mention_older_cells(folder, last);
    run_info_recall(&results->info, settings);
    if (!settings->operands)
        settings->operands = texts_intern(last->operands);
    if (!settings->keywords)
        settings->keywords = last->keywords;
    if (!settings->to_static)
        settings->to_static = last->to_static;
    return last;
}
