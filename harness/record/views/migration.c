#include "record/views/migration.h"

#include "base/array.h"
#include "record/views/breaks.h"

typedef struct {
    Column column;
    guint passed, tried;
} ColumnCount;

static ColumnCount *count_of(GArray *counts, Column column) {
    for (guint i = 0; i < counts->len; i++)
        if (column_equal(g_array_index(counts, ColumnCount, i).column, column))
            return &g_array_index(counts, ColumnCount, i);
    g_array_append_vals(counts, &(ColumnCount){column}, 1);
    return &g_array_index(counts, ColumnCount, counts->len - 1);
}

static int compare_counts(const void *a, const void *b) {
    return column_compare(((const ColumnCount *)a)->column, ((const ColumnCount *)b)->column);
}

Migration migration_new(void) {
    return (Migration){.columns = g_array_new(FALSE, FALSE, sizeof(ColumnCount))};
}

void migration_add(Migration *migration, const Results *results) {
    g_autoptr(Breaks) breaks = breaks_new(results);
    g_autoptr(GPtrArray) left = g_ptr_array_new();
    if (breaks) {
        migration->compares = true;
        EACH (Break, broken, breaks->breaks)
            g_ptr_array_extend(left, broken->cases, NULL, NULL);
    }
    EACH (Cell, cell, results->cells) {
        ColumnCount *count = count_of(migration->columns, cell->column);
        count->passed += verdict_is_pass(cell->outcome.verdict);
        count->tried += verdict_was_tried(cell->outcome.verdict);
        /* The old Paddle's PIR is not where anyone is going. */
        if (!g_str_equal(cell->column.mode, "legacy") ||
            (breaks && cell->column.paddle != breaks->to))
            continue;
        const Cell *twin = results_under_pir(results, cell);
        migration->compares |= twin != NULL;
        if (twin && cell_has_passed(cell) && cell_has_failed(twin))
            g_ptr_array_add(left, cell);
    }
    migration->cells += results->cells->len;
    migration->left += cells_count_cases(left);
}

json_t *migration_finish(Migration *migration) {
    g_autoptr(GArray) counts = migration->columns;
    g_array_sort(counts, compare_counts);
    json_t *columns = json_array();
    for (guint i = 0; i < counts->len; i++) {
        const ColumnCount *count = &g_array_index(counts, ColumnCount, i);
        json_array_append_new(columns,
                              json_pack("{so si si}", "name", json_text(column_name(count->column)),
                                        "passed", count->passed, "tried", count->tried));
    }
    return json_pack("{si so so}", "cells", migration->cells, "columns", columns, "left_to_migrate",
                     migration->compares ? json_integer(migration->left) : json_null());
}
