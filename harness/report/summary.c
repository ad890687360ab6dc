#include "report/summary.h"

#include "base/array.h"
#include "base/text.h"
#include "report/terminal/upgrade_report.h"

void tally_add(Tally *tally, const Results *results, const Cell *cell) {
    Verdict verdict = cell->outcome.verdict;
    tally->count[verdict]++;
    tally->passed += verdict_is_pass(verdict);
    tally->tried += verdict_was_tried(verdict);
    tally->red += results_is_red(results, cell);
}

char *tally_rate(const Tally *tally) {
    if (!tally->tried)
        return g_strdup("-");
    guint permille = (guint)(1000ULL * tally->passed / tally->tried);
    return permille % 10 ? g_strdup_printf("%u.%u%%", permille / 10, permille % 10)
                         : g_strdup_printf("%u%%", permille / 10);
}

static void find_gap(Summary *summary, Row *row) {
    bool fails = false;
    bool expected = false;
    EACH (Cell, cell, row->cells) {
        Verdict verdict = cell->outcome.verdict;
        if (!g_str_equal(cell->column.mode, "legacy") || !verdict_is_pass(verdict))
            continue;
        const Cell *twin = results_under_pir(summary->results, cell);
        fails = fails || (twin && verdict_is_failure(twin->outcome.verdict));
        expected = expected || (twin && twin->outcome.verdict == VERDICT_XFAIL);
    }
    if (fails || expected)
        g_hash_table_add(summary->gaps, row);
    summary->expected_gaps += expected && !fails;
}

static bool has_mode(const Matrix *matrix, const char *mode) {
    for (guint i = 0; i < matrix->columns->len; i++)
        if (g_str_equal(g_array_index(matrix->columns, Column, i).mode, mode))
            return true;
    return false;
}

static const char *find_trouble(const Results *results, int judged) {
    if (!results->complete)
        return "The run is incomplete: it was killed or is still going, so cells may be missing";
    if (results->info.gaps && *results->info.gaps)
        return "The run is incomplete: a shard is missing, was cut short or is from another run";
    if (results->exit_status > EXIT_SIGNALLED)
        return "The run was stopped by a signal";
    if (results->exit_status == EXIT_USAGE)
        return "The run ended on an error of its own; see its output";
    if (judged == EXIT_NOTHING_RAN)
        return "No case ran";
    if (judged == EXIT_GREEN && results->exit_status != EXIT_GREEN &&
        run_judge(results) == EXIT_GREEN)
        return "The run failed although no cell is red; see its output";
    return NULL;
}

static char *make_headline(const Summary *summary) {
    guint cells = summary->results->cells->len;
    guint red = summary->total.red;
    if (summary->trouble)
        return g_strdup(summary->trouble);
    if (json_get_integer(summary->results->edits, "edits"))
        return upgrade_edits_text(summary->results);
    if (summary->is_upgrade)
        return upgrade_headline(summary->breaks);
    if (red)
        return g_strdup_printf("%u of %u cell%s %s red", red, cells, text_plural(cells),
                               red == 1 ? "is" : "are");
    if (summary->groups->list->len)
        return g_strdup("No new failures since the baseline");
    if (!cells)
        return g_strdup("This shard has no file");
    guint expected = summary->total.count[VERDICT_XFAIL];
    if (expected)
        return g_strdup_printf("No new failures; %u of %u cell%s fail%s as expected", expected,
                               cells, text_plural(cells), expected == 1 ? "s" : "");
    return cells == 1 ? g_strdup("The only cell is green")
                      : g_strdup_printf("All %u cells are green", cells);
}

Summary *summary_new(const Results *results) {
    Summary *summary = g_new0(Summary, 1);
    Matrix *matrix = matrix_new(results);
    summary->results = results;
    summary->matrix = matrix;
    summary->groups = failure_groups_new(results, matrix);
    summary->columns = g_new0(Tally, matrix->columns->len);
    summary->gaps = g_hash_table_new(NULL, NULL);
    summary->compares_irs = has_mode(matrix, "legacy") && has_mode(matrix, "pir");
    EACH (Row, row, matrix->rows) {
        find_gap(summary, row);
        EACH (Cell, cell, row->cells) {
            tally_add(&summary->total, results, cell);
            tally_add(&summary->columns[column_index(matrix->columns, cell->column)], results,
                      cell);
        }
    }
    summary->trouble = find_trouble(results, results_judge(results));
    summary->breaks = breaks_new(results);
    summary->is_upgrade = summary->breaks && results->info.kind == RUN_UPGRADE;
    summary->compares_irs &= !summary->is_upgrade;
    summary->green = !summary->trouble && run_judge(results) == EXIT_GREEN;
    summary->headline = make_headline(summary);
    return summary;
}

void summary_free(Summary *summary) {
    failure_groups_free(summary->groups);
    g_clear_pointer(&summary->breaks, breaks_free);
    matrix_free(summary->matrix);
    g_hash_table_unref(summary->gaps);
    g_free(summary->columns);
    g_free(summary->headline);
    g_free(summary);
}
