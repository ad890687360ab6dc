#include "report/terminal/terminal.h"

#include "base/array.h"
#include "report/summary.h"
#include "report/terminal/terminal_style.h"

#include <stdio.h>

enum { CELL_WIDTH = 13, MAX_QUIET_FILES = 50, MAX_ROWS = 300 };

/* To keep the table narrow, a to-static mode gets a line under its case, not a column. */
typedef struct {
    const Results *results;
    GArray *columns; /* of Column, without to_static */
    guint rows;
} Table;

static guint index_of(const Table *table, Column column) {
    column.to_static = NULL;
    return column_index(table->columns, column);
}

static void print_in_column(const Table *table, guint index, Style style, const char *text) {
    Column column = g_array_index(table->columns, Column, index);
    int width = (int)MAX(strlen(column.mode), column.paddle ? strlen(column.paddle) : 0) + 2;
    style_print(style, -MAX(width, CELL_WIDTH), text);
}

static void print_header(const Table *table) {
    for (int line = 0; line < 2; line++) {
        fputs("  ", stdout);
        for (guint i = 0; i < table->columns->len; i++) {
            Column column = g_array_index(table->columns, Column, i);
            const char *paddle = column.paddle ? column.paddle : "cmocka";
            print_in_column(table, i, STYLE_BOLD, line ? column.mode : paddle);
        }
        putchar('\n');
    }
}

/* The cells that passed, over those that were neither skipped nor kept out. */
static void print_counts(const Table *table, Row *const *rows, guint count, const char *label) {
    g_autofree Tally *tallies = g_new0(Tally, table->columns->len);
    for (guint i = 0; i < count; i++)
        EACH (Cell, cell, rows[i]->cells)
            tally_add(&tallies[index_of(table, cell->column)], table->results, cell);
    fputs("  ", stdout);
    for (guint i = 0; i < table->columns->len; i++) {
        g_autofree char *text = g_strdup_printf("%u/%u", tallies[i].passed, tallies[i].tried);
        Style style = tallies[i].red                         ? STYLE_RED
                      : tallies[i].passed < tallies[i].tried ? STYLE_YELLOW
                                                             : STYLE_GREEN;
        print_in_column(table, i, tallies[i].tried ? style : STYLE_DIM,
                        tallies[i].tried ? text : "-");
    }
    style_line(STYLE_BOLD, "%s", label);
}

static void print_line(Table *table, const Row *row, const char *to_static) {
    if (table->rows++ >= MAX_ROWS)
        return;
    g_autofree const Cell **cells = g_new0(const Cell *, table->columns->len);
    EACH (Cell, cell, row->cells)
        if (cell->column.to_static == to_static)
            cells[index_of(table, cell->column)] = cell;
    fputs("  ", stdout);
    for (guint i = 0; i < table->columns->len; i++) {
        Verdict verdict = cells[i] ? cells[i]->outcome.verdict : VERDICT_DISABLED;
        print_in_column(table, i, style_of(verdict), cells[i] ? verdict_name(verdict) : "");
    }
    g_autofree char *label = g_strconcat("  ", *row->name ? row->name : "(the file itself)",
                                         to_static ? "  [" : NULL, to_static, "]", NULL);
    style_line(STYLE_PLAIN, "%s", label);
}

static void print_row(Table *table, const Row *row) {
    g_autoptr(GHashTable) printed = g_hash_table_new(NULL, NULL);
    EACH (Cell, cell, row->cells)
        if (g_hash_table_add(printed, (char *)cell->column.to_static))
            print_line(table, row, cell->column.to_static);
}

static bool is_shown(const Row *row) {
    guint disabled = 0;
    guint stopped = 0;
    EACH (Cell, cell, row->cells) {
        disabled += cell->outcome.verdict == VERDICT_DISABLED;
        stopped += cell->outcome.verdict == VERDICT_NOTRUN;
    }
    bool partly_disabled = disabled && disabled < row->cells->len;
    return (row->red || row->differs || partly_disabled) && stopped + disabled < row->cells->len;
}

static guint file_length(const Matrix *matrix, guint start) {
    Row *const *rows = (Row *const *)matrix->rows->pdata;
    guint end = start;
    while (end < matrix->rows->len && rows[end]->file == rows[start]->file)
        end++;
    return end - start;
}

void terminal_matrix(const Results *results, const Matrix *matrix) {
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Column));
    Table table = {results, columns};
    for (guint i = 0; i < matrix->columns->len; i++) {
        Column column = g_array_index(matrix->columns, Column, i);
        if (index_of(&table, column) == columns->len)
            g_array_append_vals(columns, &(Column){column.paddle, column.mode}, 1);
    }
    guint files = 0;
    for (guint start = 0; start < matrix->rows->len; start += file_length(matrix, start))
        files++;

    print_header(&table);
    Row *const *rows = (Row *const *)matrix->rows->pdata;
    for (guint start = 0, length; start < matrix->rows->len; start += length) {
        length = file_length(matrix, start);
        g_autoptr(GPtrArray) shown = g_ptr_array_new();
        for (guint i = start; i < start + length; i++)
            if (is_shown(rows[i]))
                g_ptr_array_add(shown, rows[i]);
        if (files <= MAX_QUIET_FILES || (shown->len && table.rows < MAX_ROWS))
            print_counts(&table, rows + start, length, rows[start]->file);
        EACH (Row, row, shown)
            print_row(&table, row);
    }
    if (table.rows > MAX_ROWS)
        printf("  ... and %u more rows, which the page has\n", table.rows - MAX_ROWS);
    if (files > 1)
        print_counts(&table, rows, matrix->rows->len, "passed in all");
}
