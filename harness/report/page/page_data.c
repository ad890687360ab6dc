#include "report/page/page_data.h"

#include "base/array.h"
#include "base/text.h"
#include "record/output.h"
#include "record/views/baseline.h"
#include "report/summary.h"
#include "report/terminal/upgrade_report.h"

enum { SLOWEST_FILES = 25 };

enum { FLAG_RED = 1, FLAG_LEFT_MODE = 2, FLAG_NOTE = 4, FLAG_REUSED = 8 };

/* Without "<", no text can end the element or open a comment in it. */
static int add_escaped(const char *bytes, size_t length, void *page) {
    for (const char *end = bytes + length, *at; bytes < end; bytes = at + 1) {
        at = memchr(bytes, '<', end - bytes);
        g_string_append_len(page, bytes, (at ? at : end) - bytes);
        if (!at)
            break;
        g_string_append(page, "\\u003c");
    }
    return 0;
}

void page_add_json(GString *page, json_t *value) {
    json_dump_callback(value, add_escaped, page,
                       JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(13));
    json_decref(value);
}

void page_add_element(GString *page, const char *id, json_t *value) {
    g_string_append_printf(page, "<script type=\"application/json\" id=\"%s\">", id);
    page_add_json(page, value);
    g_string_append(page, "</script>\n");
}

static json_t *json_line(const char *text) {
    g_autofree char *shown = text ? text_one_line(text) : NULL;
    return json_text(shown);
}

static json_t *tally_json(const Tally *tally) {
    json_t *counts = json_array();
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        json_array_append_new(counts, json_integer(tally->count[verdict]));
    g_autofree char *rate = tally_rate(tally);
    return json_pack("{so ss si si si}", "counts", counts, "rate", rate, "passed", tally->passed,
                     "tried", tally->tried, "red", tally->red);
}

static json_t *columns_json(const Summary *summary) {
    json_t *columns = json_array();
    for (guint i = 0; i < summary->matrix->columns->len; i++) {
        Column column = g_array_index(summary->matrix->columns, Column, i);
        json_array_append_new(
            columns,
            json_pack("{so so so so so}", "name", json_line(column_name(column)), "paddle",
                      json_line(column.paddle), "mode", json_line(column.mode), "toStatic",
                      json_line(column.to_static), "tally", tally_json(&summary->columns[i])));
    }
    return columns;
}

static json_t *groups_json(const FailureGroups *groups) {
    json_t *list = json_array();
    EACH (FailureGroup, group, groups->list)
        json_array_append_new(list,
                              json_pack("{ss sb si si}", "text", group->text, "varies",
                                        group->varies, "cells", group->cells, "red", group->red));
    return list;
}

static int slower_first(const void *a, const void *b) {
    double difference = ((const FileTime *)b)->seconds - ((const FileTime *)a)->seconds;
    return (difference > 0) - (difference < 0);
}

static void add_time(GArray *totals, GHashTable *places, const char *file, double seconds) {
    if (!g_hash_table_contains(places, file)) {
        g_hash_table_insert(places, (char *)file, GUINT_TO_POINTER(totals->len));
        g_array_append_vals(totals, &(FileTime){file}, 1);
    }
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, file));
    g_array_index(totals, FileTime, place).seconds += seconds;
}

/* A file's own time includes its import and exit; a killed run has only its cells' times. */
static json_t *slowest_json(const Results *results) {
    g_autoptr(GArray) totals = g_array_new(FALSE, FALSE, sizeof(FileTime));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < results->times->len; i++) {
        const FileTime *time = &g_array_index(results->times, FileTime, i);
        add_time(totals, places, time->file, time->seconds);
    }
    guint timed = totals->len;
    EACH (Cell, cell, results->cells) {
        void *place;
        if (!g_hash_table_lookup_extended(places, cell->file, NULL, &place) ||
            GPOINTER_TO_UINT(place) >= timed)
            add_time(totals, places, cell->file, cell->outcome.seconds);
    }
    g_array_sort(totals, slower_first);
    json_t *list = json_array();
    for (guint i = 0; i < MIN(totals->len, SLOWEST_FILES); i++) {
        const FileTime *total = &g_array_index(totals, FileTime, i);
        json_array_append_new(list, json_pack("[of]", json_line(total->file), total->seconds));
    }
    return list;
}

/* Null without a baseline. */
static json_t *vanished_json(const Results *results) {
    if (!results->baseline)
        return json_null();
    g_autoptr(GArray) changes = baseline_changes(results);
    json_t *list = json_array();
    for (guint i = 0; i < changes->len; i++) {
        const CellChange *change = &g_array_index(changes, CellChange, i);
        if (change->kind != CHANGE_VANISHED)
            continue;
        g_autofree char *id = cell_id(change->before);
        json_array_append_new(list, json_pack("[ooi]", json_line(id),
                                              json_line(column_name(change->before->column)),
                                              change->before->outcome.verdict));
    }
    return list;
}

static double first_start(const Results *results) {
    double first = 0;
    EACH (Cell, cell, results->cells)
        if (cell->outcome.start > 0 && (first == 0 || cell->outcome.start < first))
            first = cell->outcome.start;
    return first;
}

static json_t *breaks_json(const Summary *summary) {
    const Breaks *breaks = summary->is_upgrade ? NULL : summary->breaks;
    return breaks ? json_pack("{so so si}", "from", json_line(breaks->from), "to",
                              json_line(breaks->to), "cases", breaks_count_cases(breaks))
                  : json_null();
}

static json_t *run_json(const Summary *summary, const char *folder, const char *link) {
    const Results *results = summary->results;
    json_t *verdicts = json_array();
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        json_array_append_new(verdicts, json_string(verdict_name(verdict)));
    return json_pack("{so so so so so so sb si si sf sf ss sb si so sb}", "verdicts", verdicts,
                     "columns", columns_json(summary), "total", tally_json(&summary->total),
                     "causes", groups_json(summary->groups), "slowest", slowest_json(results),
                     "vanished", vanished_json(results), "comparesIrs", summary->compares_irs,
                     "gaps", g_hash_table_size(summary->gaps), "expectedGaps",
                     summary->expected_gaps, "start", first_start(results), "seconds",
                     results->seconds, "link", link, "coverage",
                     output_is_own(folder, "coverage/index.html"), "rowsInBlock", ROWS_IN_BLOCK,
                     "breaks", breaks_json(summary), "isUpgrade", summary->is_upgrade);
}

/* [column, verdict, flags, cause, change, verdict in the baseline], less what does not apply. */
static void add_cell(GString *page, const Summary *summary, const Cell *cell) {
    int flags = (results_is_red(summary->results, cell) ? FLAG_RED : 0) |
                (cell->left_mode ? FLAG_LEFT_MODE : 0) | (cell->note ? FLAG_NOTE : 0) |
                (cell->reused ? FLAG_REUSED : 0);
    g_string_append_printf(page, ",[%u,%d,%d", column_index(summary->matrix->columns, cell->column),
                           cell->outcome.verdict, flags);
    const FailureGroup *group = g_hash_table_lookup(summary->groups->by_cell, cell);
    CellChange change = baseline_change(summary->results, cell);
    if (group || change.kind != CHANGE_NONE)
        g_string_append_printf(page, ",%d,%d,%d", group ? (int)group->index : -1, change.kind,
                               change.before ? (int)change.before->outcome.verdict : -1);
    g_string_append_c(page, ']');
}

static char *label_of(const Row *row) {
    EACH (Cell, cell, row->cells)
        if (cell->differs && !row->differs)
            return g_strdup("values differ");
    return row_label(row);
}

/* [file if it is a new one, name, label, whether it is a gap, cell...] */
static void add_row(GString *page, const Summary *summary, const Row *row, bool opens_file) {
    g_autofree char *label = label_of(row);
    g_string_append_c(page, '[');
    page_add_json(page, json_line(opens_file ? row->file : NULL));
    g_string_append_c(page, ',');
    page_add_json(page, json_line(row->name));
    g_string_append_c(page, ',');
    page_add_json(page, json_line(label ? label : ""));
    g_string_append(page, g_hash_table_contains(summary->gaps, row) ? ",1" : ",0");
    EACH (Cell, cell, row->cells)
        add_cell(page, summary, cell);
    g_string_append_c(page, ']');
}

void page_add_matrix(GString *page, const Summary *summary, const char *folder, const char *link) {
    page_add_element(page, "run", run_json(summary, folder, link));
    g_string_append(page, "<script type=\"application/json\" id=\"rows\">[");
    const char *file = NULL;
    EACH (Row, row, summary->matrix->rows) {
        g_string_append(page, file ? ",\n" : "");
        add_row(page, summary, row, row->file != file);
        file = row->file;
    }
    g_string_append(page, "]</script>\n");
}
