#include "record/views/matrix.h"

#include "base/array.h"

static int compare_cells(const void *a, const void *b) {
    return cell_compare(*(Cell *const *)a, *(Cell *const *)b);
}

void cells_sort(GPtrArray *cells) {
    g_ptr_array_sort(cells, compare_cells);
}

static int compare_columns(const void *a, const void *b) {
    return column_compare(*(const Column *)a, *(const Column *)b);
}

static void row_free(void *row) {
    g_ptr_array_unref(((Row *)row)->cells);
    g_free(row);
}

static bool row_differs(const Row *row) {
    unsigned seen = 0;
    EACH (Cell, cell, row->cells) {
        Verdict verdict = cell->outcome.verdict;
        if (!verdict_was_kept_out(verdict) && verdict != VERDICT_NOTRUN)
            seen |= 1U << (verdict == VERDICT_FLAKY ? VERDICT_PASS : verdict);
    }
    return (seen & (seen - 1)) != 0;
}

Matrix *matrix_new(const Results *results) {
    Matrix *matrix = g_new0(Matrix, 1);
    matrix->columns = g_array_new(FALSE, FALSE, sizeof(Column));
    matrix->rows = g_ptr_array_new_with_free_func(row_free);
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, results->cells, NULL, NULL);
    cells_sort(sorted);

    Row *row = NULL;
    EACH (Cell, cell, sorted) {
        if (!row || row->file != cell->file || !g_str_equal(row->name, cell->name)) {
            row = NEW(Row, cell->file, cell->name, g_ptr_array_sized_new(2));
            g_ptr_array_add(matrix->rows, row);
        }
        g_ptr_array_add(row->cells, cell);
        row->red = row->red || results_is_red(results, cell);
        if (column_index(matrix->columns, cell->column) == matrix->columns->len)
            g_array_append_val(matrix->columns, cell->column);
    }
    EACH (Row, finished, matrix->rows)
        finished->differs = row_differs(finished);
    g_array_sort(matrix->columns, compare_columns);
    return matrix;
}

void matrix_free(Matrix *matrix) {
    g_array_unref(matrix->columns);
    g_ptr_array_unref(matrix->rows);
    g_free(matrix);
}
