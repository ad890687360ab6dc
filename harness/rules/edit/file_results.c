#include "rules/edit/file_results.h"

#include "base/array.h"
#include "record/views/matrix.h"

static const char *platform_of(const Results *results) {
    const char *platform = results->info.platform;
    return platform ? platform : PLATFORM_NAMES[0];
}

ConditionContext file_results_context(const FileResults *file, Column column) {
    const char *version = run_info_paddle(&file->results->info, column.paddle).version;
    return (ConditionContext){column.mode, column.to_static, platform_of(file->results),
                              column.paddle, version ? version : column.paddle};
}

const char *column_value(Column column, ConditionKey key) {
    if (key == KEY_TO_STATIC)
        return column.to_static ? column.to_static : "none";
    return key == KEY_MODE ? column.mode : key == KEY_PADDLE ? column.paddle : NULL;
}

static FileResults *file_results_new(const Results *results, const char *path) {
    FileResults *file = NEW(FileResults, results, path, g_ptr_array_new(),
                            g_array_new(FALSE, FALSE, sizeof(Column)));
    for (ConditionKey key = 0; key < (int)KEY_COUNT; key++)
        file->seen[key] = g_ptr_array_new();
    g_ptr_array_add(file->seen[KEY_PLATFORM], (char *)platform_of(results));
    return file;
}

static void file_results_free(void *pointer) {
    FileResults *file = pointer;
    g_ptr_array_unref(file->cells);
    g_array_unref(file->columns);
    for (ConditionKey key = 0; key < (int)KEY_COUNT; key++)
        g_ptr_array_unref(file->seen[key]);
    g_free(file);
}

static void add_cell(FileResults *file, Cell *cell) {
    g_ptr_array_add(file->cells, cell);
    if (column_index(file->columns, cell->column) < file->columns->len)
        return;
    g_array_append_val(file->columns, cell->column);
    for (ConditionKey key = 0; key < (int)KEY_COUNT; key++) {
        const char *value = column_value(cell->column, key);
        if (value && !array_has_string(file->seen[key], value)) {
            g_ptr_array_add(file->seen[key], (char *)value);
            g_ptr_array_sort(file->seen[key],
                             key == KEY_PADDLE ? array_compare_versions : array_compare_strings);
        }
    }
}

GPtrArray *file_results_of(const Results *results) {
    g_autoptr(GHashTable) whole = results_whole_files(results);
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, results->cells, NULL, NULL);
    cells_sort(sorted);
    GPtrArray *files = g_ptr_array_new_with_free_func(file_results_free);
    FileResults *file = NULL;
    EACH (Cell, cell, sorted) {
        if (cell->outcome.blocked_by) /* it says nothing about the rules for it */
            continue;
        if (!file || file->path != cell->file) {
            g_ptr_array_add(files, file = file_results_new(results, cell->file));
            file->whole = g_hash_table_contains(whole, cell->file);
        }
        add_cell(file, cell);
    }
    return files;
}

bool version_is_release(const char *version) {
    return version && g_regex_match_simple("^[1-9][0-9]*(\\.[0-9]+){2}$", version, 0, 0);
}
