#include "report/ci/ci.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "base/text.h"
#include "report/excerpt.h"

#include "report/terminal/upgrade_report.h"
#include <stdio.h>

/* These keep the summary far below the 1 MiB past which GitHub drops it. */
enum { CAUSES_SHOWN = 20, CASES_SHOWN = 100, NAME_BYTES = 400, MESSAGE_BYTES = 3000 };

#define IN_PROPERTY "%\n:,"

static void print_encoded(const char *text, const char *special) {
    g_autofree char *printable = text_printable(text, -1);
    for (const char *at = printable; *at; at++)
        printf(strchr(special, *at) ? "%%%02X" : "%c", *at);
}

/* GitHub finds files from the top of the checkout, which the root may lie below. */
static char *path_in_workspace(const char *file) {
    const char *named = g_getenv("GITHUB_WORKSPACE");
    g_autofree char *workspace = named ? realpath(named, NULL) : NULL;
    g_autofree char *absolute = place_absolute(file);
    g_autofree char *relative = workspace ? path_relative(absolute, workspace) : NULL;
    return g_strdup(relative && !g_str_has_prefix(relative, "../") ? relative : file);
}

static const Cell *first_failure(const Results *results, const Row *row) {
    EACH (Cell, cell, row->cells)
        if (results_has_failure(results, cell))
            return cell;
    return NULL;
}

/* Whether one annotation can speak for both. */
static bool fail_alike(const Summary *summary, const Cell *a, const Cell *b) {
    return g_hash_table_lookup(summary->groups->by_cell, a) ==
               g_hash_table_lookup(summary->groups->by_cell, b) &&
           a->outcome.site.file == b->outcome.site.file &&
           a->outcome.site.line == b->outcome.site.line &&
           finding_list_first(a->findings)->summary == finding_list_first(b->findings)->summary;
}

/* Those that fail as `like` does, or with NULL in any way. */
static char *failed_columns(const Summary *summary, const Row *row, const Cell *like) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH (Cell, cell, row->cells)
        if (results_has_failure(summary->results, cell) &&
            (!like || fail_alike(summary, cell, like)))
            g_ptr_array_add(names, (char *)column_name(cell->column));
    return array_join(names, ", ");
}

static void annotate(const Summary *summary, const Row *row, const Cell *cell) {
    const Results *results = summary->results;
    Frame site =
        cell->outcome.site.file ? cell->outcome.site : (Frame){row->file, cell->outcome.line};
    g_autofree char *path = path_in_workspace(site.file);
    g_autofree char *id = cell_id(cell);
    g_autofree char *columns = failed_columns(summary, row, cell);
    g_autofree char *message = excerpt_failure(cell, MESSAGE_BYTES);
    g_autofree char *command = results_rerun_command(results, cell);
    g_autofree char *text =
        g_strdup_printf("%s in %s: %s\n\nRerun: %s", verdict_name(cell->outcome.verdict), columns,
                        message, command);
    fputs("::error file=", stdout);
    print_encoded(path, IN_PROPERTY);
    printf(",line=%d,title=", MAX(site.line, 1));
    print_encoded(id, IN_PROPERTY);
    fputs("::", stdout);
    print_encoded(text, "%\n");
    putchar('\n');
}

static void annotate_row(const Summary *summary, const Row *row) {
    g_autoptr(GPtrArray) annotated = g_ptr_array_new();
    EACH (Cell, cell, row->cells) {
        bool is_new = results_has_failure(summary->results, cell);
        EACH (Cell, earlier, annotated)
            is_new &= !fail_alike(summary, cell, earlier);
        if (is_new) {
            g_ptr_array_add(annotated, cell);
            annotate(summary, row, cell);
        }
    }
}

/* GitHub shows only a step's first ten annotations, so one case of each cause goes first. */
static GPtrArray *failed_rows(const Summary *summary) {
    GPtrArray *rows = g_ptr_array_new();
    g_autoptr(GPtrArray) repeats = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (Row, row, summary->matrix->rows) {
        const Cell *cell = first_failure(summary->results, row);
        FailureGroup *group = g_hash_table_lookup(summary->groups->by_cell, cell);
        if (cell)
            g_ptr_array_add(g_hash_table_add(seen, group) ? rows : repeats, row);
    }
    g_ptr_array_extend(rows, repeats, NULL, NULL);
    return rows;
}

/* Entities keep Markdown from reading the text, and <code> keeps GitHub from linking it. */
static void add_code(GString *page, const char *text) {
    g_autofree char *clipped = text_clip(text, NAME_BYTES);
    g_autofree char *shown = text_one_line(clipped);
    g_string_append(page, "| <code>");
    for (const char *at = shown; *at; at++)
        g_string_append_printf(page, strchr("&<>|\\`*_~[]!$", *at) ? "&#%d;" : "%c", *at);
    g_string_append(page, "</code> ");
}

static void add_columns(GString *page, const Summary *summary) {
    const GArray *columns = summary->matrix->columns;
    if (columns->len)
        g_string_append(page,
                        "| Column | Pass rate | Passed | Red | xfail | Skipped or kept out |\n"
                        "| --- | --: | --: | --: | --: | --: |\n");
    for (guint i = 0; i < columns->len; i++) {
        const Tally *tally = &summary->columns[i];
        const guint *count = tally->count;
        g_autofree char *rate = tally_rate(tally);
        add_code(page, column_name(g_array_index(columns, Column, i)));
        g_string_append_printf(page, "| %s | %u | %u | %u | %u |\n", rate, tally->passed,
                               tally->red, count[VERDICT_XFAIL],
                               count[VERDICT_SKIP] + count[VERDICT_DISABLED] +
                                   count[VERDICT_UNSUPPORTED]);
    }
}

static void add_groups(GString *page, const FailureGroups *groups) {
    EACH (FailureGroup, group, groups->list) {
        if (!group->red || group->index == CAUSES_SHOWN)
            break;
        if (!group->index)
            g_string_append(page, "\n| Cause | Red cells |\n| --- | --: |\n");
        add_code(page, group->text);
        g_string_append_printf(page, "| %u |\n", group->red);
    }
}

static void add_cases(GString *page, const Summary *summary, const GPtrArray *rows) {
    if (rows->len)
        g_string_append(page, "\n| Case | Red in |\n| --- | --- |\n");
    for (guint i = 0; i < MIN(rows->len, CASES_SHOWN); i++) {
        const Row *row = rows->pdata[i];
        g_autofree char *id = cell_id(row->cells->pdata[0]);
        g_autofree char *columns = failed_columns(summary, row, NULL);
        add_code(page, id);
        add_code(page, columns);
        g_string_append(page, "|\n");
    }
    if (rows->len > CASES_SHOWN)
        g_string_append_printf(page, "\n%u more are in index.html.\n", rows->len - CASES_SHOWN);
}

static bool append_summary(const Summary *summary, const GPtrArray *rows, const char *path,
                           GError **error) {
    g_autoptr(GString) page = g_string_new(NULL);
    g_string_printf(page, "## %s irmatrix: %s\n\n", summary->green ? "✅" : "❌", summary->headline);
    guint gaps = g_hash_table_size(summary->gaps);
    guint broken =
        summary->breaks && !summary->is_upgrade ? breaks_count_cases(summary->breaks) : 0;
    if (broken)
        g_string_append_printf(page, "**%u** %s on the newest.\n\n", broken,
                               broken == 1 ? "case passes on the oldest Paddle and fails"
                                           : "cases pass on the oldest Paddle and fail");
    if (summary->compares_irs && (gaps || !broken))
        g_string_append_printf(page, "**%u** %s in PIR (%u as expected).\n\n", gaps,
                               gaps == 1 ? "case passes in legacy and fails"
                                         : "cases pass in legacy and fail",
                               summary->expected_gaps);
    add_columns(page, summary);
    add_groups(page, summary->groups);
    add_cases(page, summary, rows);
    FILE *file = fopen(path, "ae");
    bool written = file && fprintf(file, "%s\n", page->str) > 0;
    return (file && fclose(file) == 0 && written) ||
           fail_errno(error, "cannot write the step summary %s", path);
}

bool github_write(const Summary *summary, GError **error) {
    if (g_strcmp0(g_getenv("GITHUB_ACTIONS"), "true") != 0)
        return true;
    g_autoptr(GPtrArray) rows = failed_rows(summary);
    if (summary->trouble)
        printf("::error title=irmatrix::%s\n", summary->trouble);
    EACH (Row, row, rows)
        annotate_row(summary, row);
    const char *path = g_getenv("GITHUB_STEP_SUMMARY");
    return !path || !*path || append_summary(summary, rows, path, error);
}
