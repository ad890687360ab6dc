#include "report/terminal/terminal.h"

#include "base/array.h"
#include "base/text.h"
#include "record/views/breaks.h"
#include "report/terminal/terminal_style.h"

#include <stdio.h>

enum { MAX_LISTED = 5 };

static void print_cells(const GPtrArray *cells, bool verbose) {
    for (guint i = 0; i < (verbose ? cells->len : MIN(cells->len, MAX_LISTED)); i++) {
        const Cell *cell = cells->pdata[i];
        g_autofree char *id = cell_id(cell);
        style_line(STYLE_DIM, "  %s  (%s): %s", id, column_name(cell->column), cell->note);
    }
    if (cells->len > MAX_LISTED && !verbose)
        printf("  ... and %u more; -v lists them\n", cells->len - MAX_LISTED);
}

void terminal_values(const Results *results, bool verbose) {
    g_autoptr(GPtrArray) watched = g_ptr_array_new();
    g_autoptr(GPtrArray) compared = g_ptr_array_new();
    g_autoptr(GPtrArray) noted = g_ptr_array_new();
    EACH (Cell, cell, results->cells) {
        if (cell->watched)
            g_ptr_array_add(watched, cell);
        if (cell->watched && cell->compared)
            g_ptr_array_add(compared, cell);
        if (cell->note && cell->watched &&
            (cell->watched != WATCHED_NOTHING || verbose || strchr(cell->note, '\n')))
            g_ptr_array_add(noted, cell);
    }
    guint count = cells_count_cases(watched);
    if (!count)
        return;
    printf("\nValues were compared in %u of %u case%s.\n", cells_count_cases(compared), count,
           text_plural(count));
    cells_sort(noted);
    print_cells(noted, verbose);
}
