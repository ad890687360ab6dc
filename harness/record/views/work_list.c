#include "record/views/work_list.h"

#include "base/array.h"
#include "base/text.h"
#include "record/views/matrix.h"
#include "verdict/headline.h"

typedef struct {
    GPtrArray *items;
    GHashTable *by_key;
    GHashTable *by_line; /* arrays of items */
    GHashTable *counted; /* each item's key with one of its cases */
} WorkGroups;

static void work_item_free(void *pointer) {
    WorkItem *item = pointer;
    g_ptr_array_unref(item->cells);
    g_ptr_array_unref(item->failures);
    g_ptr_array_unref(item->cases);
    g_free(item);
}

static WorkItem *add_item(GPtrArray *items, WorkKind kind, Finding finding) {
    WorkItem *item = NEW(WorkItem, .kind = kind, .finding = finding, .cells = g_ptr_array_new(),
                         .failures = g_ptr_array_new(), .cases = array_of_strings());
    g_ptr_array_add(items, item);
    return item;
}

static WorkGroups groups_new(void) {
    return (WorkGroups){.items = g_ptr_array_new_with_free_func(work_item_free),
                        .by_key = table_by_string(NULL),
                        .by_line = table_by_string((GDestroyNotify)g_ptr_array_unref),
                        .counted = table_by_string(NULL)};
}

static GPtrArray *items_on_line(WorkGroups *groups, CodeSpan span) {
    g_autofree char *key = g_strdup_printf("%s:%d", span.file, span.line);
    if (!g_hash_table_contains(groups->by_line, key))
        g_hash_table_insert(groups->by_line, g_strdup(key), g_ptr_array_new());
    return g_hash_table_lookup(groups->by_line, key);
}

/* Where columns are not known, the line decides. */
static bool is_same_place(CodeSpan a, CodeSpan b) {
    return a.file == b.file && a.line == b.line &&
           (!a.column || !b.column ||
            (a.column == b.column && a.end_line == b.end_line && a.end_column == b.end_column));
}

static WorkItem *item_for(WorkGroups *groups, WorkKind kind, const Cell *cell, Finding finding) {
    CodeSpan span = finding.span;
    g_autofree char *line = attempt_headline(&cell->outcome);
    g_autofree char *why = finding.summary ? g_strdup(finding.summary) : headline_pattern(line);
    g_autofree char *key = g_strdup_printf("%d %s:%d:%d-%d:%d %s", kind, span.file, span.line,
                                           span.column, span.end_line, span.end_column, why);
    WorkItem *item = g_hash_table_lookup(groups->by_key, key);
    if (!item) {
        item = add_item(groups->items, kind, finding);
        g_hash_table_insert(groups->by_key, g_strdup(key), item);
        g_ptr_array_add(items_on_line(groups, span), item);
    }
    /* A cure that was seen to work for one of the cases may not for another. */
    if (item->finding.cure != finding.cure)
        item->finding.cure = NULL;
    return item;
}

static void add_once(GPtrArray *cells, const Cell *cell) {
    if (array_at(cells, cells->len - 1) != cell)
        g_ptr_array_add(cells, (Cell *)cell);
}

static void add_case(WorkGroups *groups, WorkItem *item, const char *id) {
    if (g_hash_table_add(groups->counted, g_strdup_printf("%p %s", (void *)item, id)))
        g_ptr_array_add(item->cases, g_strdup(id));
}

/* A wider integer that makes a call fail takes that call's place. */
static Finding placed(const Cell *cell, Finding finding) {
    Frame site = cell->outcome.site;
    Frame place = site.file ? site : (Frame){.file = cell->file, .line = cell->outcome.line};
    if (!finding.span.file)
        finding.span = (CodeSpan){.file = place.file, .line = place.line, .end_line = place.line};
    EACH (ChangedCall, call, cell->calls)
        if (call->consequence.file && is_same_place(call->consequence, finding.span))
            return call->finding;
    return finding;
}

/* Values that left Paddle differ, and nothing shows that it is for another reason than a call. */
static bool follows_from_calls(const Cell *cell, const Finding *finding) {
    return cell->differs && changed_calls_find(cell->calls, CALL_DIFFERS) &&
           (cell_fails_by_replay(cell) ||
            (!finding->id && !json_get_bool(cell->difference, "traced")));
}

/* `cases` are the cells whose cases the failure holds up, or NULL for its own. */
static void add_failure(WorkGroups *groups, WorkKind kind, const Cell *cell,
                        const GPtrArray *cases) {
    const Finding *finding = finding_list_first(cell->findings);
    for (guint next = 1; finding; finding = array_at(cell->findings, next++)) {
        if (follows_from_calls(cell, finding))
            continue;
        WorkItem *item = item_for(groups, kind, cell, placed(cell, *finding));
        add_once(item->cells, cell);
        add_once(item->failures, cell);
        for (guint i = 0; i < (cases ? cases->len : 1); i++) {
            g_autofree char *id = cell_id(cases ? cases->pdata[i] : cell);
            add_case(groups, item, id);
        }
    }
}

static WorkItem *item_for_call(WorkGroups *groups, WorkKind kind, const ChangedCall *call) {
    GPtrArray *items = items_on_line(groups, call->finding.span);
    EACH (WorkItem, item, items) {
        const char *id = item->finding.id;
        if (is_same_place(item->finding.span, call->finding.span) &&
            (!id || !call->finding.id || id == call->finding.id || item->kind == WORK_BREAKS) &&
            (!item->call || item->call->callee == call->callee))
            return item;
    }
    g_ptr_array_add(items, add_item(groups->items, kind, call->finding));
    return items->pdata[items->len - 1];
}

/* A change is one item, of the gravest kind that it has in any case. */
static void add_call(WorkGroups *groups, WorkKind kind, const Cell *cell, const ChangedCall *call) {
    WorkItem *item = item_for_call(groups, kind, call);
    bool is_failure = item->failures->len > 0;
    if (is_failure && kind == WORK_BENIGN && item->finding.id != call->finding.id)
        return;
    if (!item->call || call->kind < item->call->kind)
        item->call = call;
    if (!item->finding.id && call->finding.id)
        item->finding = call->finding;
    if (!item->finding.span.column)
        item->finding.span = call->finding.span;
    if (kind == WORK_BENIGN && item->kind != WORK_BENIGN)
        return;
    item->kind = MIN(item->kind, kind);
    if (!g_ptr_array_find(item->failures, cell, NULL))
        add_once(item->cells, cell);
    g_autofree char *id = g_strconcat(cell->file, "::", call->case_name, NULL);
    add_case(groups, item, id);
}

static int most_cases_first(const void *first, const void *second) {
    const WorkItem *a = *(WorkItem *const *)first;
    const WorkItem *b = *(WorkItem *const *)second;
    int order = (a->kind == WORK_BENIGN) - (b->kind == WORK_BENIGN);
    order = order ? order : (int)b->cases->len - (int)a->cases->len;
    order = order ? order : strcmp(a->finding.span.file, b->finding.span.file);
    order = order ? order : a->finding.span.line - b->finding.span.line;
    order = order ? order : a->finding.span.column - b->finding.span.column;
    return order ? order : cell_compare(a->cells->pdata[0], b->cells->pdata[0]);
}

static void name_edit_in_cure(WorkItem *item) {
    const char *text = item->call && item->kind != WORK_BENIGN ? item->call->rewritten : NULL;
    const char *cure = item->finding.cure;
    if (text)
        item->finding.cure =
            cure ? text_interned("%s Here, write %s", cure, text) : text_interned("Write %s", text);
}

static GPtrArray *groups_finish(WorkGroups *groups) {
    g_hash_table_unref(groups->by_key);
    g_hash_table_unref(groups->by_line);
    g_hash_table_unref(groups->counted);
    EACH (WorkItem, item, groups->items) {
        cells_sort(item->cells);
        cells_sort(item->failures);
        name_edit_in_cure(item);
        g_ptr_array_sort(item->cases, array_compare_strings);
    }
    g_ptr_array_sort(groups->items, most_cases_first);
    return groups->items;
}

GPtrArray *work_list_of_cells(const GPtrArray *cells) {
    WorkGroups groups = groups_new();
    EACH (Cell, cell, cells)
        add_failure(&groups, WORK_FAILS, cell, NULL);
    EACH (Cell, cell, cells)
        EACH (ChangedCall, call, cell->calls)
            if (call->kind != CALL_BENIGN)
                add_call(&groups, WORK_FAILS, cell, call);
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

static WorkItem *add_later_item(GPtrArray *items, const json_t *entry) {
    bool breaks = g_strcmp0(json_get_string(entry, "kind"), work_kind_name(WORK_BREAKS)) == 0;
    WorkItem *item = add_item(items, breaks ? WORK_BREAKS : WORK_DIFFERS, finding_from_json(entry));
    g_auto(GStrv) cases = json_get_vector(entry, "cases");
    for (char **id = cases; id && *id; id++)
        g_ptr_array_add(item->cases, g_strdup(*id));
    return item;
}

static int suspects_last(const void *a, const void *b) {
    return (int)MAX((*(WorkItem *const *)a)->kind, WORK_DIFFERS) -
           (int)MAX((*(WorkItem *const *)b)->kind, WORK_DIFFERS);
}

/* The entries are in the order of the items, apart from the benign ones, and then come the later.
 */
static void add_edits(GPtrArray *items, const json_t *entries) {
    size_t next = 0;
    EACH (WorkItem, item, items)
        if (item->kind != WORK_BENIGN)
            item->edit = json_array_get(entries, next++);
    for (const json_t *entry; (entry = json_array_get(entries, next)); next++)
        if (json_get_string(entry, "file"))
            add_later_item(items, entry)->edit = entry;
    g_ptr_array_sort(items, suspects_last);
}

GPtrArray *work_list_of_upgrade(const Results *results, const Breaks *breaks) {
    WorkGroups groups = groups_new();
    EACH (Break, broken, breaks->breaks)
        add_failure(&groups, broken->cell->differs ? WORK_DIFFERS : WORK_BREAKS, broken->cell,
                    broken->cases);
    for (CallHarm kind = CALL_BREAKS; kind <= CALL_BENIGN; kind++)
        EACH (Cell, cell, results->cells)
            EACH (ChangedCall, call, cell->calls)
                if (call->kind == kind && cell->column.paddle == breaks->to)
                    add_call(&groups, WORK_BREAKS + kind, cell, call);
    GPtrArray *items = groups_finish(&groups);
    guint seen = items->len;
    EACH (Finding, suspect, results->suspects) {
        bool is_new = true;
        for (guint i = 0; i < seen; i++)
            is_new &= !is_same_fault(suspect, &((WorkItem *)items->pdata[i])->finding);
        if (is_new)
            add_item(items, WORK_SUSPECT, *suspect);
    }
    add_edits(items, json_object_get(results->edits, "items"));
    return items;
}

const char *work_kind_name(WorkKind kind) {
    return (const char *[]){"fails", "breaks", "differs", "benign", "suspect"}[kind];
}

bool work_item_is_error(const WorkItem *item) {
    const Cell *first = array_at(item->failures, 0);
    if (first)
        return !first->difference;
    return item->call ? item->call->error != NULL : item->kind == WORK_BREAKS;
}

char *work_item_headline(const WorkItem *item) {
    const Cell *first = array_at(item->failures, 0);
    if (first && !(first->difference && item->call))
        return attempt_headline(&first->outcome);
    if (!item->call)
        return g_strdup(json_get_string(item->edit, "error"));
    return text_one_line(item->call->error ? item->call->error : item->call->found);
}

const char *work_item_found(const WorkItem *item) {
    const ChangedCall *call = item->call;
    bool is_more = call && work_item_is_error(item) && (!call->error || call->consequence.file);
    return is_more ? call->found : NULL;
}

json_t *work_item_difference(const WorkItem *item) {
    const Cell *first = array_at(item->failures, 0);
    if (item->call)
        return item->call->difference;
    return first ? first->difference : NULL;
}

const char *work_item_example(const WorkItem *item) {
    return item->call ? item->call->example : json_get_string(item->edit, "example");
}

char *work_item_edit_text(const WorkItem *item) {
    const json_t *edit = json_object_get(item->edit, "edit");
    const char *reason = json_get_string(item->edit, "reason");
    if (reason)
        return g_strdup_printf("Not made: %s.", reason);
    if (!edit)
        return NULL;
    return g_strdup_printf("%s, %s.", json_get_bool(edit, "applied") ? "Made" : "In the patch",
                           g_strcmp0(json_get_string(edit, "checked"), "run") == 0
                               ? "and seen to give the old result on both Paddles"
                               : "but not proved by a run: it is safe by construction");
}

const char *work_item_note(const Results *results, const WorkItem *item) {
    if (json_get_bool(item->edit, "is_later"))
        return "It showed only once other lines had been edited.";
    if (item->kind != WORK_BREAKS)
        return NULL;
    if (!item->failures->len)
        return "No case stopped here: the error shows when the call is replayed.";
    const Cell *first = item->failures->pdata[0];
    const ChangedCall *call = changed_calls_find(first->calls, CALL_DIFFERS);
    if (call && !item->call && !item->finding.id)
        return text_interned(
            "It may follow from the call at %s:%d, which differs in the same case.",
            call->finding.span.file, call->finding.span.line);
    guint passes = 0;
    guint fails = 0;
    EACH (Cell, cell, item->failures) {
        Verdict verdict = results_under_legacy(results, cell);
        passes += verdict == VERDICT_PASS;
        fails += verdict_is_failure(verdict);
    }
    if (passes == item->failures->len)
        return "It passes on the new Paddle under legacy IR.";
    return fails == item->failures->len ? "It also fails on the new Paddle under legacy IR." : NULL;
}

json_t *work_list_to_json(const GPtrArray *items) {
    json_t *list = json_array();
    EACH (WorkItem, item, items) {
        Finding finding = item->finding;
        finding.span.line = MAX(finding.span.line, 1);
        finding.span.end_line = MAX(finding.span.end_line, 1);
        g_autofree char *error = work_item_headline(item);
        json_t *object = finding_to_json(&finding);
        json_object_del(object, "summary");
        json_object_update_new(
            object, json_pack("{ss so so so}", "kind", work_kind_name(item->kind), "cause",
                              json_text(finding.summary), "cure", json_text(finding.cure), "cases",
                              json_texts(item->cases)));
        json_put_text(object, "error", error);
        json_put_text(object, "example", work_item_example(item));
        json_object_del(object, "fact");
        json_t *edit = json_object_get(item->edit, "edit");
        json_object_set(object, "edit", edit ? edit : json_null());
        json_put_text(object, "diff", json_get_string(item->edit, "diff"));
        json_put_text(object, "reason", json_get_string(item->edit, "reason"));
        json_array_append_new(list, object);
    }
    return json_pack("{so}", "items", list);
}
