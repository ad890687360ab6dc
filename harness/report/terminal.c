#include "report/terminal.h"

#include "base/array.h"
#include "base/files.h"
#include "base/text.h"
#include "report/terminal_matrix.h"
#include "report/terminal_style.h"

#include <stdio.h>

enum { MAX_FAILURES = 50, MAX_ALIKE = 12, MAX_LINES = 60, LINE_BYTES = 600, MAX_COMMANDS = 1000 };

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
    g_autofree char *printable = text_printable(bytes, length);
    /* Paddle colours its logs even when they go to a pipe. */
    g_autoptr(GRegex) colour = g_regex_new("\\\\x1b\\[[0-9;]*m", 0, 0, NULL);
    g_autofree char *text = g_regex_replace_literal(colour, printable, -1, 0, "", 0, NULL);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    guint count = g_strv_length(lines);
    for (guint i = 0; i < count; i++) {
        if (count > MAX_LINES && i == MAX_LINES / 3) {
            printf("  | [... %u lines left out ...]\n", count - MAX_LINES);
            i += count - MAX_LINES;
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

/* Cells with one traceback are told together. A bare message may have any cause, so its output is
 * shown each time. */
static GPtrArray *group_failures(const Results *results, const GPtrArray *cells) {
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_message = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (Cell, cell, cells) {
        if (!is_failure(results, cell))
            continue;
        char *message = cell->outcome.message;
        GPtrArray *group = strchr(message, '\n') ? g_hash_table_lookup(by_message, message) : NULL;
        if (!group) {
            g_ptr_array_add(groups, group = g_ptr_array_new());
            g_hash_table_insert(by_message, message, group);
        }
        g_ptr_array_add(group, cell);
    }
    return groups;
}

static void print_failure(const GPtrArray *group, const char *folder) {
    putchar('\n');
    for (guint i = 0; i < MIN(group->len, MAX_ALIKE); i++) {
        const Cell *cell = group->pdata[i];
        g_autofree char *word = g_ascii_strup(verdict_name(cell->outcome.verdict), -1);
        print_place(STYLE_RED, word, cell);
        putchar('\n');
    }
    if (group->len > MAX_ALIKE)
        printf("... and %u more alike\n", group->len - MAX_ALIKE);
    const Attempt *first = &((Cell *)group->pdata[0])->outcome;
    print_block(first->message, -1);
    if (first->log)
        print_log(folder, first->log);
}

static void print_failures(const Results *results, const GPtrArray *cells, const char *folder) {
    g_autoptr(GPtrArray) groups = group_failures(results, cells);
    for (guint i = 0; i < MIN(groups->len, MAX_FAILURES); i++)
        print_failure(groups->pdata[i], folder);
    if (groups->len > MAX_FAILURES)
        printf("\n... and %u more failures, which the page has\n", groups->len - MAX_FAILURES);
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
    bool sot_by_default = false;
    EACH (Cell, cell, cells) {
        sot_by_default |= verdict_is_red(cell->outcome.verdict) &&
                          strstr(cell->outcome.message, "SOT is only supported when");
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
    if (sot_by_default)
        print_note(&has_heading, "to_static", NULL,
                   "it means SOT unless told otherwise, which this Paddle has only in PIR. To use "
                   "AST elsewhere, add the rule: env * ENABLE_FALL_BACK=False if mode=legacy,pt");
    g_autofree char *rest = g_strdup_printf("%u cell%s", still_red, text_plural(still_red));
    if (still_red)
        print_note(&has_heading, "disabled and still not passing", NULL, rest);
}

static void print_reruns(const Results *results, const GPtrArray *cells) {
    guint count = 0;
    EACH (Cell, cell, cells) {
        if (!is_failure(results, cell) || ++count > MAX_COMMANDS)
            continue;
        if (count == 1)
            print_heading("To rerun a cell (or all of them, with --failed)");
        g_autofree char *command = results_rerun_command(results, cell);
        printf("  %s\n", command);
    }
    if (count > MAX_COMMANDS)
        printf("  ... and %u more, which the page has\n", count - MAX_COMMANDS);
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
    for (size_t i = 0; i < VERDICT_COUNT; i++) {
        Verdict verdict = VERDICTS_WORST_FIRST[i];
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
