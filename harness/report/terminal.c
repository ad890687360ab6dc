#include "report/terminal.h"

#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "report/terminal_matrix.h"
#include "report/terminal_style.h"

#include <stdio.h>

enum { MOST_FAILURES = 50, MOST_LINES = 60, LINE_BYTES = 600, MOST_COMMANDS = 1000 };

char *terminal_fence(void) {
    if (!g_getenv("GITHUB_ACTIONS"))
        return NULL;
    char *fence = g_uuid_string_random();
    printf("::stop-commands::%s\n", fence);
    return fence;
}

void terminal_unfence(char *fence) {
    if (fence)
        printf("::%s::\n", fence);
    g_free(fence);
}

static void print_heading(const char *text) {
    putchar('\n');
    style_print(STYLE_BOLD, 0, text);
    putchar('\n');
}

/* The first and the last lines, behind a bar, so that none can pass for the runner's own. */
static void print_block(const char *bytes, gssize length) {
    g_autofree char *text = text_printable(bytes, length);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    guint count = g_strv_length(lines);
    for (guint i = 0; i < count; i++) {
        if (count > MOST_LINES && i == MOST_LINES / 3) {
            printf("  | [... %u lines left out ...]\n", count - MOST_LINES);
            i += count - MOST_LINES;
        }
        g_autofree char *line = text_clip(lines[i], LINE_BYTES);
        printf("  | %s\n", g_strdelimit(line, "\n", ' '));
    }
}

static void print_log(const char *folder, const char *log) {
    g_autofree char *path = g_build_filename(folder, log, NULL);
    size_t length;
    g_autofree char *output = file_read(path, 16 << 20, &length, NULL);
    if (!output)
        return;
    g_autofree char *label = g_strdup_printf("  output (%s):", log);
    style_print(STYLE_DIM, 0, label);
    putchar('\n');
    print_block(output, (gssize)length);
}

static bool is_failure(const Results *results, const Cell *cell) {
    return results_is_red(results, cell) && cell->outcome.verdict != VERDICT_NOTRUN;
}

static void print_place(Style style, const char *word, const Cell *cell) {
    g_autofree char *id = cell_id(cell);
    g_autofree char *place = g_strdup_printf(" %s  (%s)", id, column_name(cell->column));
    style_print(style, 0, word);
    style_print(STYLE_PLAIN, 0, place);
}

static void print_failures(const Results *results, const GPtrArray *cells, const char *folder) {
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    guint left_out = 0;
    EACH (Cell, cell, cells) {
        if (!is_failure(results, cell))
            continue;
        /* A crash's words are the same whatever caused it; its output may not be. */
        bool is_new = g_hash_table_add(told, cell->outcome.message);
        if (!is_new && cell->outcome.verdict < VERDICT_TIMEOUT &&
            strchr(cell->outcome.message, '\n'))
            continue;
        if (g_hash_table_size(told) + left_out > MOST_FAILURES || left_out) {
            left_out++;
            continue;
        }
        g_autofree char *word = g_ascii_strup(verdict_name(cell->outcome.verdict), -1);
        putchar('\n');
        print_place(STYLE_RED, word, cell);
        putchar('\n');
        print_block(cell->outcome.message, -1);
        if (cell->outcome.log)
            print_log(folder, cell->outcome.log);
    }
    if (left_out)
        printf("\n... and %u more failures, which the page has\n", left_out);
}

static void print_note(bool *has_heading, const char *word, const Cell *cell, const char *text) {
    if (!*has_heading)
        print_heading("Notes");
    *has_heading = true;
    fputs("  ", stdout);
    if (cell)
        print_place(STYLE_YELLOW, word, cell);
    else
        style_print(STYLE_YELLOW, 0, word);
    fputs(": ", stdout);
    style_print(STYLE_PLAIN, 0, text);
    putchar('\n');
}

static void print_notes(const GPtrArray *cells) {
    bool has_heading = false;
    g_autoptr(GHashTable) refused = g_hash_table_new(NULL, NULL);
    guint still_red = 0;
    EACH (Cell, cell, cells) {
        if (cell->outcome.verdict == VERDICT_UNSUPPORTED &&
            g_hash_table_add(refused, (char *)column_name(cell->column))) {
            g_autofree char *word = g_strconcat("unsupported ", column_name(cell->column), NULL);
            print_note(&has_heading, word, NULL, cell->outcome.message);
        }
        if (cell->note)
            print_note(&has_heading, "after", cell, cell->note);
        if (g_strcmp0(cell->when_run, "pass") == 0)
            print_note(&has_heading, "would now pass:", cell, cell->outcome.message);
        else
            still_red += cell->when_run != NULL;
    }
    g_autofree char *rest = g_strdup_printf("%u cell%s", still_red, text_plural(still_red));
    if (still_red)
        print_note(&has_heading, "disabled and still not passing", NULL, rest);
}

static void print_reruns(const Results *results, const GPtrArray *cells) {
    guint count = 0;
    EACH (Cell, cell, cells) {
        if (!is_failure(results, cell) || ++count > MOST_COMMANDS)
            continue;
        if (count == 1)
            print_heading("To rerun a cell (or all of them, with --failed)");
        g_autofree char *command = results_rerun_command(results, cell);
        printf("  %s\n", command);
    }
    if (count > MOST_COMMANDS)
        printf("  ... and %u more, which the page has\n", count - MOST_COMMANDS);
}

static void print_totals(const Results *results) {
    guint counts[VERDICT_COUNT] = {0};
    EACH (Cell, cell, results->cells)
        counts[cell->outcome.verdict]++;
    int status = results->exit_status;
    const char *word = status == EXIT_GREEN         ? "GREEN"
                       : status == EXIT_NOTHING_RAN ? "NO CASE RAN"
                       : status == EXIT_RED         ? "RED"
                                                    : "STOPPED";
    putchar('\n');
    style_print(status == EXIT_GREEN ? STYLE_GREEN : STYLE_RED, 0, word);
    printf(": %u cell%s in %.1f s", results->cells->len, text_plural(results->cells->len),
           results->seconds);
    const char *separator = ": ";
    for (int verdict = VERDICT_COUNT - 1; verdict >= 0; verdict--) {
        if (counts[verdict]) {
            printf("%s%u %s", separator, counts[verdict], verdict_name(verdict));
            separator = ", ";
        }
    }
    putchar('\n');
}

void terminal_summary(const Results *results, const char *folder) {
    g_autoptr(Matrix) matrix = matrix_new(results);
    g_autoptr(GPtrArray) cells = g_ptr_array_sized_new(results->cells->len);
    EACH (Row, row, matrix->rows)
        g_ptr_array_extend(cells, row->cells, NULL, NULL);
    print_failures(results, cells, folder);
    print_notes(cells);
    if (cells->len) {
        putchar('\n');
        terminal_matrix(results, matrix);
    }
    print_reruns(results, cells);
    print_totals(results);
}
