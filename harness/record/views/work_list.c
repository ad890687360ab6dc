#include "record/views/work_list.h"

#include "base/array.h"
#include "record/views/matrix.h"
#include "verdict/headline.h"

typedef struct {
    GPtrArray *items;
    GHashTable *by_key;
    GHashTable *counted; /* each item's key with one of its cases */
} WorkGroups;

static void work_item_free(void *pointer) {
    WorkItem *item = pointer;
    g_ptr_array_unref(item->cells);
    g_ptr_array_unref(item->cases);
    g_free(item);
}

static WorkItem *add_item(GPtrArray *items, WorkKind kind, Finding finding) {
    WorkItem *item = NEW(WorkItem, .kind = kind, .finding = finding, .cells = g_ptr_array_new(),
                         .cases = array_of_strings());
    g_ptr_array_add(items, item);
    return item;
}

static WorkGroups groups_new(void) {
    return (WorkGroups){.items = g_ptr_array_new_with_free_func(work_item_free),
                        .by_key = table_by_string(NULL),
                        .counted = table_by_string(NULL)};
}

static WorkItem *item_for(WorkGroups *groups, WorkKind kind, const Cell *cell, Finding finding) {
    Frame site = cell->outcome.site;
    Frame place = site.file ? site : (Frame){.file = cell->file, .line = cell->outcome.line};
    if (!finding.span.file)
        finding.span = (CodeSpan){.file = place.file, .line = place.line, .end_line = place.line};
    CodeSpan span = finding.span;
    g_autofree char *line = attempt_headline(&cell->outcome);
    g_autofree char *why = finding.summary ? g_strdup(finding.summary) : headline_pattern(line);
    g_autofree char *key = g_strdup_printf("%d %s:%d:%d-%d:%d %s", kind, span.file, span.line,
                                           span.column, span.end_line, span.end_column, why);
    WorkItem *item = g_hash_table_lookup(groups->by_key, key);
    if (!item) {
        item = add_item(groups->items, kind, finding);
        g_hash_table_insert(groups->by_key, g_strdup(key), item);
    }
    /* A cure that was seen to work for one of the cases may not for another. */
    if (item->finding.cure != finding.cure)
        item->finding.cure = NULL;
    return item;
}

/* `cases` are the cells whose cases the failure holds up, or NULL for its own. */
static void add_failure(WorkGroups *groups, WorkKind kind, const Cell *cell,
                        const GPtrArray *cases) {
    const Finding *finding = finding_list_first(cell->findings);
    for (guint next = 1; finding; finding = array_at(cell->findings, next++)) {
        WorkItem *item = item_for(groups, kind, cell, *finding);
        if (array_at(item->cells, item->cells->len - 1) != cell)
            g_ptr_array_add(item->cells, (Cell *)cell);
        for (guint i = 0; i < (cases ? cases->len : 1); i++) {
            g_autofree char *id = cell_id(cases ? cases->pdata[i] : cell);
            if (g_hash_table_add(groups->counted, g_strdup_printf("%p %s", (void *)item, id)))
                g_ptr_array_add(item->cases, g_steal_pointer(&id));
        }
    }
}

static int most_cases_first(const void *first, const void *second) {
    const WorkItem *a = *(WorkItem *const *)first;
    const WorkItem *b = *(WorkItem *const *)second;
    int order = (int)b->cases->len - (int)a->cases->len;
    order = order ? order : strcmp(a->finding.span.file, b->finding.span.file);
    order = order ? order : a->finding.span.line - b->finding.span.line;
    order = order ? order : a->finding.span.column - b->finding.span.column;
    return order ? order : cell_compare(a->cells->pdata[0], b->cells->pdata[0]);
}

static GPtrArray *groups_finish(WorkGroups *groups) {
    g_hash_table_unref(groups->by_key);
    g_hash_table_unref(groups->counted);
    EACH (WorkItem, item, groups->items) {
        cells_sort(item->cells);
        g_ptr_array_sort(item->cases, array_compare_strings);
    }
    g_ptr_array_sort(groups->items, most_cases_first);
    return groups->items;
}

GPtrArray *work_list_of_cells(const GPtrArray *cells) {
    WorkGroups groups = groups_new();
    EACH (Cell, cell, cells)
        add_failure(&groups, WORK_FAILS, cell, NULL);
    return groups_finish(&groups);
}

GPtrArray *work_list_of_red_cells(const Results *results) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    EACH (Cell, cell, results->cells)
        if (results_has_failure(results, cell))
            g_ptr_array_add(cells, cell);
    return work_list_of_cells(cells);
}

GPtrArray *work_list_of_suspects(const GPtrArray *suspects) {
    GPtrArray *items = g_ptr_array_new_with_free_func(work_item_free);
    EACH (Finding, suspect, suspects)
        add_item(items, WORK_SUSPECT, *suspect);
    return items;
}

static bool ends_before(CodeSpan a, CodeSpan b) {
    if (a.end_line != b.line)
        return a.end_line < b.line;
    return a.end_column && a.end_column <= b.column;
}

/* One expression, or one cause in two that overlap, such as a call and its argument. */
static bool is_same_fault(const Finding *first, const Finding *second) {
    CodeSpan a = first->span;
    CodeSpan b = second->span;
    if (a.file != b.file || ends_before(a, b) || ends_before(b, a))
        return false;
    return first->id == second->id || (a.column && a.line == b.line && a.column == b.column &&
                                       a.end_line == b.end_line && a.end_column == b.end_column);
}

GPtrArray *work_list_of_upgrade(const Results *results, const Breaks *breaks) {
    WorkGroups groups = groups_new();
    EACH (Break, broken, breaks->breaks)
        add_failure(&groups, broken->cell->differs ? WORK_DIFFERS : WORK_BREAKS, broken->cell,
                    broken->cases);
    GPtrArray *items = groups_finish(&groups);
    guint seen = items->len;
    EACH (Finding, suspect, results->suspects) {
        bool is_new = true;
        for (guint i = 0; i < seen; i++)
            is_new &= !is_same_fault(suspect, &((WorkItem *)items->pdata[i])->finding);
        if (is_new)
            add_item(items, WORK_SUSPECT, *suspect);
    }
    return items;
}

const char *work_kind_name(WorkKind kind) {
    return (const char *[]){"fails", "breaks", "differs", "suspect"}[kind];
}

const char *work_item_note(const Results *results, const WorkItem *item) {
    if (item->kind != WORK_BREAKS)
        return NULL;
    guint passes = 0;
    guint fails = 0;
    EACH (Cell, cell, item->cells) {
        Verdict verdict = results_under_legacy(results, cell);
        passes += verdict == VERDICT_PASS;
        fails += verdict_is_failure(verdict);
    }
    if (passes == item->cells->len)
        return "It passes on the new Paddle under legacy IR.";
    return fails == item->cells->len ? "It also fails on the new Paddle under legacy IR." : NULL;
}

json_t *work_list_to_json(const GPtrArray *items) {
    json_t *list = json_array();
    EACH (WorkItem, item, items) {
        Finding finding = item->finding;
        finding.span.line = MAX(finding.span.line, 1);
        finding.span.end_line = MAX(finding.span.end_line, 1);
        const Cell *first = array_at(item->cells, 0);
        g_autofree char *error = first ? attempt_headline(&first->outcome) : NULL;
        json_t *object = finding_to_json(&finding);
        json_object_del(object, "summary");
        json_object_update_new(
            object, json_pack("{ss so so so}", "kind", work_kind_name(item->kind), "cause",
                              json_text(finding.summary), "cure", json_text(finding.cure), "cases",
                              json_texts(item->cases)));
        json_put_text(object, "error", error);
        json_array_append_new(list, object);
    }
    return json_pack("{so}", "items", list);
}
