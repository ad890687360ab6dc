#include "record/views/breaks.h"

#include "base/array.h"
#include "base/version.h"

bool results_has_failure(const Results *results, const Cell *cell) {
    return results_is_red(results, cell) && cell->outcome.verdict != VERDICT_NOTRUN;
}

bool cell_has_failed(const Cell *cell) {
    return verdict_is_failure(attempt_observed(&cell->outcome));
}

bool cell_has_passed(const Cell *cell) {
    return verdict_is_pass(attempt_observed(&cell->outcome));
}

guint cells_count_cases(const GPtrArray *cells) {
    g_autoptr(GHashTable) ids = table_by_string(NULL);
    EACH (Cell, cell, cells)
        g_hash_table_add(ids, cell_id(cell));
    return g_hash_table_size(ids);
}

Verdict results_under_legacy(const Results *results, const Cell *cell) {
    Column legacy = column_make(cell->column.paddle, "legacy", cell->column.to_static);
    const Cell *twin = results_find(results, cell->file, cell->name, legacy);
    if (twin == cell)
        return VERDICT_NOTRUN;
    if (twin && cell_has_passed(twin))
        return VERDICT_PASS;
    if (twin)
        return cell_has_failed(twin) ? attempt_observed(&twin->outcome) : VERDICT_NOTRUN;
    if (cell->outcome.phase != PHASE_IMPORT)
        return VERDICT_NOTRUN;
    /* A file's row is there only if it fails, so any other cell shows that the import worked. */
    EACH (Cell, other, results->cells)
        if (other->file == cell->file && column_equal(other->column, legacy) &&
            cell_has_passed(other))
            return VERDICT_PASS;
    return VERDICT_NOTRUN;
}

/* A file that cannot be imported under PIR has no cases there, so its own row speaks for them. */
const Cell *results_under_pir(const Results *results, const Cell *legacy) {
    Column pir = column_make(legacy->column.paddle, "pir", legacy->column.to_static);
    const Cell *twin = results_find(results, legacy->file, legacy->name, pir);
    twin = twin ? twin : results_find(results, legacy->file, "", pir);
    pir.to_static = NULL;
    return twin ? twin : results_find(results, legacy->file, "", pir);
}

static void choose_labels(Breaks *breaks, const RunInfo *info) {
    breaks->from = info->from;
    breaks->to = info->to;
    if (info->kind == RUN_UPGRADE)
        return;
    const char *oldest = NULL;
    const char *newest = NULL;
    EACH_PADDLE (paddle, info) {
        const char *version = version_for_order(paddle->version ? paddle->version : "");
        if (!oldest || strverscmp(version, oldest) < 0) {
            oldest = version;
            breaks->from = paddle->label;
        }
        if (!newest || strverscmp(version, newest) > 0) {
            newest = version;
            breaks->to = paddle->label;
        }
    }
}

static void break_free(void *pointer) {
    g_ptr_array_unref(((Break *)pointer)->cases);
    g_free(pointer);
}

static void add_break(Breaks *breaks, GHashTable *by_cell, const Cell *now, const Cell *before) {
    Break *found = g_hash_table_lookup(by_cell, now);
    if (!found) {
        found = NEW(Break, now, g_ptr_array_new());
        g_hash_table_insert(by_cell, (Cell *)now, found);
        g_ptr_array_add(breaks->breaks, found);
    }
    g_ptr_array_add(found->cases, (Cell *)before);
}

/* A row that fails now and did not before: an import, a teardown or an exit. */
static const Cell *new_row_failure(const Results *results, const char *file, const char *name,
                                   Column before, Column now) {
    const Cell *row = results_find(results, file, name, now);
    const Cell *old = results_find(results, file, name, before);
    if (!row || !cell_has_failed(row))
        return NULL;
    return !old || !cell_has_failed(old) || row->outcome.phase != old->outcome.phase ? row : NULL;
}

static void follow_pass(Breaks *breaks, GHashTable *by_cell, const Results *results,
                        const Cell *before) {
    Column column = {breaks->to, before->column.mode, before->column.to_static};
    const Cell *now = results_find(results, before->file, before->name, column);
    g_autofree char *group = g_strndup(before->name, strcspn(before->name, "."));
    const Cell *failure =
        now && cell_has_failed(now) && now->outcome.verdict != VERDICT_DISABLED ? now : NULL;
    if (!failure && before->name[strlen(group)])
        failure = new_row_failure(results, before->file, group, before->column, column);
    if (!failure)
        failure = new_row_failure(results, before->file, "", before->column, column);
    /* A file that cannot be imported never gets to its to-static columns. */
    if (!failure && column.to_static && !now)
        failure = new_row_failure(results, before->file, "", (Column){breaks->from, column.mode},
                                  (Column){breaks->to, column.mode});
    g_ptr_array_add(breaks->passed, (Cell *)before);
    if (failure)
        add_break(breaks, by_cell, failure, before);
    else if (!now || !cell_has_passed(now) || now->does_less)
        g_ptr_array_add(breaks->untested, (Cell *)before);
}

Breaks *breaks_new(const Results *results) {
    Breaks labels = {0};
    choose_labels(&labels, &results->info);
    if (!labels.from || !labels.to || labels.from == labels.to)
        return NULL;
    Breaks *breaks = NEW(Breaks, labels.from, labels.to, g_ptr_array_new_with_free_func(break_free),
                         g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new());
    g_autoptr(GHashTable) by_cell = g_hash_table_new(NULL, NULL);
    EACH (Cell, cell, results->cells) {
        if (cell->column.paddle != breaks->from || cell->outcome.verdict == VERDICT_DISABLED)
            continue;
        if (cell_has_passed(cell) && *cell->name)
            follow_pass(breaks, by_cell, results, cell);
        else if (cell_has_failed(cell))
            g_ptr_array_add(breaks->failed, cell);
    }
    return breaks;
}

void breaks_free(Breaks *breaks) {
    g_ptr_array_unref(breaks->breaks);
    g_ptr_array_unref(breaks->passed);
    g_ptr_array_unref(breaks->failed);
    g_ptr_array_unref(breaks->untested);
    g_free(breaks);
}

int run_judge(const Results *results) {
    if (json_get_bool(results->edits, "applied"))
        return (int)json_get_integer(results->edits, "exit");
    g_autoptr(Breaks) breaks = results->info.kind == RUN_UPGRADE ? breaks_new(results) : NULL;
    if (!breaks || !results->cells->len)
        return results_judge(results);
    if (!breaks->passed->len)
        return EXIT_NOTHING_RAN;
    EACH (Break, broken, breaks->breaks)
        if (!verdict_is_red(broken->cell->outcome.verdict) || results_is_red(results, broken->cell))
            return EXIT_RED; /* an xfail does not excuse a break, though a baseline does */
    EACH (Cell, cell, results->cells)
        if (cell->outcome.verdict == VERDICT_NOTRUN ||
            (cell->outcome.verdict == VERDICT_FLAKY && results_is_red(results, cell)))
            return EXIT_RED;
    return EXIT_GREEN;
}
