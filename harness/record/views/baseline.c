#include "record/views/baseline.h"

#include "base/array.h"
#include "verdict/headline.h"

const char *results_only_paddle(const Results *results) {
    const char *only = NULL;
    EACH (Cell, cell, results->cells) {
        if (only && cell->column.paddle && cell->column.paddle != only)
            return NULL;
        only = only ? only : cell->column.paddle;
    }
    return only;
}

void baseline_put(Results *results, Cell *cell) {
    if (!results->baseline)
        results->baseline = results_new(NULL);
    results_put(results->baseline, cell);
}

void baseline_add(Results *results, const Results *baseline, const char *paddle) {
    if (!baseline)
        return;
    bool relabel = paddle && results_only_paddle(baseline);
    EACH (Cell, old, baseline->cells) {
        Column column = old->column;
        column.paddle = relabel && column.paddle ? g_intern_string(paddle) : column.paddle;
        Cell *cell = cell_new(old->file, old->name, column);
        cell->outcome = (Attempt){old->outcome.verdict, .message = g_strdup(""),
                                  .causes = attempt_headlines(&old->outcome)};
        if (!*cell->outcome.causes)
            g_clear_pointer(&cell->outcome.causes, g_strfreev);
        baseline_put(results, cell);
    }
}

void baseline_set(Results *results, Results *baseline, const char *paddle) {
    g_clear_pointer(&results->baseline, results_free);
    results->baseline = results_new(NULL);
    baseline_add(results, baseline, paddle);
    results_free(baseline);
}

bool baseline_record(const Results *results, Record *record, GError **error) {
    if (!results->baseline)
        return true;
    EACH (Cell, cell, results->baseline->cells) {
        g_autoptr(json_t) line = cell_to_json(cell);
        json_object_set_new(line, "type", json_string("baseline"));
        json_object_del(line, "seconds");
        json_object_del(line, "message");
        if (!record_line(record, line, error))
            return false;
    }
    return true;
}

static const Cell *twin_in(const Results *results, const Cell *cell) {
    return results ? results_find(results, cell->file, cell->name, cell->column) : NULL;
}

static GPtrArray *cause_patterns(const Attempt *attempt) {
    g_auto(GStrv) causes = attempt_headlines(attempt);
    GPtrArray *patterns = array_of_strings();
    for (char **cause = causes; *cause; cause++)
        g_ptr_array_add(patterns, headline_pattern(*cause));
    return patterns;
}

static bool has_new_cause(const Cell *before, const Cell *now) {
    if (!before->outcome.causes)
        return false;
    g_autoptr(GPtrArray) known = cause_patterns(&before->outcome);
    g_autoptr(GPtrArray) found = cause_patterns(&now->outcome);
    EACH (char, pattern, found)
        if (!array_has_string(known, pattern))
            return true;
    return false;
}

static ChangeKind kind_of(const Results *results, const Cell *before, const Cell *now) {
    if (results_is_red(results, now))
        return CHANGE_REGRESSED;
    if (!before)
        return CHANGE_NEW;
    Verdict was = before->outcome.verdict;
    Verdict is = now->outcome.verdict;
    bool alike = was == is || (VERDICT_BIT(was) | VERDICT_BIT(is)) == PLAIN_FAILURES;
    if (alike && has_new_cause(before, now))
        return CHANGE_CAUSE;
    if (was == is)
        return CHANGE_NONE;
    return verdict_is_red(was) && was != VERDICT_NOTRUN && is == VERDICT_PASS ? CHANGE_FIXED
                                                                              : CHANGE_OTHER;
}

CellChange baseline_change(const Results *results, const Cell *cell) {
    const Cell *before = twin_in(results->baseline, cell);
    return (CellChange){results->baseline ? kind_of(results, before, cell) : CHANGE_NONE, before,
                        cell};
}

static int compare_changes(const void *first, const void *second) {
    const CellChange *a = first;
    const CellChange *b = second;
    if (a->kind != b->kind)
        return (int)a->kind - (int)b->kind;
    return cell_compare(a->now ? a->now : a->before, b->now ? b->now : b->before);
}

GArray *baseline_changes(const Results *results) {
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(CellChange));
    if (!results->baseline)
        return changes;
    EACH (Cell, cell, results->cells) {
        CellChange change = baseline_change(results, cell);
        if (change.kind != CHANGE_NONE)
            g_array_append_val(changes, change);
    }
    EACH (Cell, old, results->baseline->cells)
        if (!twin_in(results, old))
            g_array_append_vals(changes, &(CellChange){CHANGE_VANISHED, old}, 1);
    g_array_sort(changes, compare_changes);
    return changes;
}
