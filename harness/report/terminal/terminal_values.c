#include "report/terminal/terminal.h"

#include "base/array.h"
#include "base/text.h"
#include "record/views/breaks.h"
#include "report/terminal/terminal_style.h"

#include "record/views/reach.h"
#include <stdio.h>

enum { MAX_LISTED = 5 };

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
    g_autoptr(ReachTable) reach = reach_table_new(results);
    g_autofree char *reached = reach && reach->whole.calls ? reach_text(reach) : NULL;
    if (count || reached)
        putchar('\n');
    if (reached)
        puts(reached);
    if (!count)
        return;
    printf("Values were compared in %u of %u case%s.\n", cells_count_cases(compared), count,
           text_plural(count));
    cells_sort(noted);
    guint shown = verbose ? noted->len : MIN(noted->len, MAX_LISTED);
    for (guint i = 0; i < shown; i++) {
        const Cell *cell = noted->pdata[i];
        g_autofree char *id = cell_id(cell);
        g_auto(GStrv) notes = g_strsplit(cell->note, "\n", -1);
        for (char **note = notes; *note; note++)
            style_line(STYLE_DIM, "  %s  (%s): %s", id, column_name(cell->column), *note);
    }
    if (shown < noted->len)
        printf("  ... and %u more; -v lists them\n", noted->len - shown);
}
