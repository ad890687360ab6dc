#include "report/terminal/terminal.h"

#include "base/array.h"
#include "base/files.h"
#include "base/text.h"
#include "report/terminal/terminal_style.h"

#include <stdio.h>

enum { LINE_BYTES = 600 };

typedef struct {
    guint failures, cells_of_each, lines_of_text, commands;
} TerminalLimits;

static const TerminalLimits BRIEF = {50, 4, 3, 10};
static const TerminalLimits VERBOSE = {1000, 1000, 200, 1000};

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

/* The first and the last lines, behind a bar, so that none can pass for the runner's own. */
static void print_block(const char *bytes, gssize length, guint most) {
    g_autofree char *printable = text_printable(bytes, length);
    /* Paddle colours its logs even when they go to a pipe. */
    g_autoptr(GRegex) colour = g_regex_new("\\\\x1b\\[[0-9;]*m", 0, 0, NULL);
    g_autofree char *text = g_regex_replace_literal(colour, printable, -1, 0, "", 0, NULL);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    guint count = g_strv_length(lines);
    for (guint i = 0; i < count; i++) {
        if (count > most + 1 && i == most / 4) {
            printf("  | [... %u lines left out ...]\n", count - most);
            i += count - most;
        }
        g_autofree char *line = text_clip(lines[i], LINE_BYTES);
        printf("  | %s\n", g_strdelimit(line, "\n", ' '));
    }
}

static void print_log(const char *folder, const char *log, guint most) {
    g_autofree char *path = g_build_filename(folder, log, NULL);
    size_t length;
    g_autofree char *output = file_read(path, 16 << 20, &length, NULL);
    if (!output)
        return;
    style_line(STYLE_DIM, "  output (%s):", log);
    print_block(output, (gssize)length, most);
}

static void print_place(Style style, const char *word, const Cell *cell) {
    g_autofree char *id = cell_id(cell);
    style_print(style, 0, word);
    style_printf(STYLE_PLAIN, " %s  (%s)", id, column_name(cell->column));
}

/* The lines of a message between its cause and any traceback: what was expected, or a hint. */
static void print_remarks(const char *message) {
    g_auto(GStrv) lines = g_strsplit(message, "\n", BRIEF.lines_of_text + 2);
    for (guint i = 1; lines[0] && lines[i] && i <= BRIEF.lines_of_text; i++)
        if (g_regex_match_simple(
                "^(Another failure was expected|Hint: |in (cell|subtest|the \\w+'s) )", lines[i],
                G_REGEX_RAW, 0))
            terminal_field("Note", lines[i]);
}

static void print_failure(const Results *results, const WorkItem *item, const char *folder,
                          const TerminalLimits *limits) {
    const Attempt *first = &((Cell *)item->cells->pdata[0])->outcome;
    terminal_work_item(results, item);
    if (limits == &BRIEF)
        print_remarks(first->message);
    else
        terminal_example(item);
    for (guint i = 0; i < MIN(item->cells->len, limits->cells_of_each); i++) {
        const Cell *cell = item->cells->pdata[i];
        g_autofree char *word = g_ascii_strup(verdict_name(cell->outcome.verdict), -1);
        fputs("  ", stdout);
        print_place(STYLE_RED, word, cell);
        putchar('\n');
    }
    if (item->cells->len > limits->cells_of_each)
        printf("  ... and %u more cells\n", item->cells->len - limits->cells_of_each);
    if (limits == &VERBOSE)
        print_block(first->message, -1, limits->lines_of_text);
    if (first->log)
        print_log(folder, first->log, limits->lines_of_text);
}

static void print_failures(const Results *results, const char *folder,
                           const TerminalLimits *limits) {
    g_autoptr(GPtrArray) items = work_list_of_red_cells(results);
    for (guint i = 0; i < MIN(items->len, limits->failures); i++)
        print_failure(results, items->pdata[i], folder, limits);
    if (items->len > limits->failures)
        printf("\n... and %u more failures, which the page has\n", items->len - limits->failures);
}

static void print_note(bool *has_heading, const char *word, const Cell *cell, const char *text) {
    if (!*has_heading)
        style_heading("Notes");
    *has_heading = true;
    fputs("  ", stdout);
    if (cell)
        print_place(STYLE_YELLOW, word, cell);
    else
        style_print(STYLE_YELLOW, 0, word);
    style_line(STYLE_PLAIN, ": %s", text);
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
        if (cell->note && !cell->watched)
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

static void print_reruns(const Results *results, const GPtrArray *cells, guint most) {
    guint count = 0;
    EACH (Cell, cell, cells) {
        if (!results_has_failure(results, cell) || ++count > most)
            continue;
        if (count == 1)
            style_heading("To rerun a cell (--failed reruns all of them, and -v shows tracebacks)");
        g_autofree char *command = results_rerun_command(results, cell);
        printf("  %s\n", command);
    }
    if (count > most)
        printf("  ... and %u more, which the page has\n", count - most);
}

static void print_totals(const Results *results) {
    guint counts[VERDICT_COUNT] = {0};
    guint reused = 0;
    EACH (Cell, cell, results->cells) {
        counts[cell->outcome.verdict]++;
        reused += cell->reused;
    }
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
    if (reused)
        printf(" (%u reused)", reused);
    putchar('\n');
}

void terminal_summary(const Results *results, const char *folder, bool verbose) {
    const TerminalLimits *limits = verbose ? &VERBOSE : &BRIEF;
    g_autoptr(Matrix) matrix = matrix_new(results);
    g_autoptr(GPtrArray) cells = g_ptr_array_sized_new(results->cells->len);
    EACH (Row, row, matrix->rows)
        g_ptr_array_extend(cells, row->cells, NULL, NULL);
    print_failures(results, folder, limits);
    print_notes(cells);
    terminal_values(results, verbose);
    if (cells->len &&
        (verbose || results->exit_status != EXIT_GREEN || results->info.kind == RUN_WATCHED)) {
        putchar('\n');
        terminal_matrix(results, matrix);
    }
    print_reruns(results, cells, limits->commands);
    print_totals(results);
}

void terminal_reasons(char **reasons, guint files, bool verbose) {
    enum { MAX_REASONS = 10 };
    size_t count = g_strv_length(reasons) / 2;
    size_t shown = verbose ? count : MIN(count, MAX_REASONS);
    printf("%zu of %u file%s must run%s\n", count, files, text_plural(files), count ? ":" : ".");
    for (size_t i = 0; i < shown; i++)
        style_line(STYLE_DIM, "  %s: %s", reasons[2 * i], reasons[2 * i + 1]);
    if (shown < count)
        printf("  ... and %zu more; -v lists them\n", count - shown);
}

void terminal_column_line(const char *column, const char *text) {
    text_print_line("  %-24s %s", column, text);
    fflush(stdout);
}
