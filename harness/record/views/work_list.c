#include "record/views/work_list.h"

#include "base/array.h"
#include "record/views/failure_groups.h"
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

static WorkItem *add_item(GPtrArray *items, WorkKind kind, Frame place, Explanation explanation) {
    WorkItem *item = g_new(WorkItem, 1);
    *item = (WorkItem){kind, place, explanation, g_ptr_array_new(), array_of_strings()};
    g_ptr_array_add(items, item);
    return item;
}

static WorkGroups groups_new(void) {
    return (WorkGroups){g_ptr_array_new_with_free_func(work_item_free), table_by_string(NULL),
                        table_by_string(NULL)};
}

/* `cases` are the cells whose cases the failure holds up, or NULL for its own. */
static void add_failure(WorkGroups *groups, WorkKind kind, const Cell *cell,
                        const GPtrArray *cases) {
    Frame site = cell->outcome.site;
    g_autofree char *line = attempt_headline(&cell->outcome);
    const char *summary = cell->explanation.cause.summary;
    g_autofree char *cause = summary ? g_strdup(summary) : headline_pattern(line);
    Frame place = site.file ? site : (Frame){cell->file, cell->outcome.line};
    g_autofree char *key = g_strdup_printf("%d %s:%d %s", kind, place.file, place.line, cause);
    WorkItem *item = g_hash_table_lookup(groups->by_key, key);
    if (!item) {
        item = add_item(groups->items, kind, place, cell->explanation);
        g_hash_table_insert(groups->by_key, g_strdup(key), item);
    }
    /* A cure that was seen to work for one of the cases may not for another. */
    if (item->explanation.cause.cure != cell->explanation.cause.cure)
        item->explanation.cause.cure = NULL;
    g_ptr_array_add(item->cells, (Cell *)cell);
    for (guint i = 0; i < (cases ? cases->len : 1); i++) {
        g_autofree char *id = cell_id(cases ? cases->pdata[i] : cell);
        if (g_hash_table_add(groups->counted, g_strdup_printf("%p %s", (void *)item, id)))
            g_ptr_array_add(item->cases, g_steal_pointer(&id));
    }
}

static int compare_cells(const void *a, const void *b) {
    return cell_compare(*(Cell *const *)a, *(Cell *const *)b);
}

static int most_cases_first(const void *first, const void *second) {
    const WorkItem *a = *(WorkItem *const *)first;
    const WorkItem *b = *(WorkItem *const *)second;
    int order = (int)b->cases->len - (int)a->cases->len;
    order = order ? order : strcmp(a->place.file, b->place.file);
    order = order ? order : a->place.line - b->place.line;
    return order ? order : compare_cells(a->cells->pdata, b->cells->pdata);
}

static GPtrArray *groups_finish(WorkGroups *groups) {
    g_hash_table_unref(groups->by_key);
    g_hash_table_unref(groups->counted);
    EACH (WorkItem, item, groups->items) {
        g_ptr_array_sort(item->cells, compare_cells);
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
        if (results_is_red(results, cell) && cell->outcome.verdict != VERDICT_NOTRUN)
            g_ptr_array_add(cells, cell);
    return work_list_of_cells(cells);
}

GPtrArray *work_list_of_suspects(const json_t *suspects) {
    GPtrArray *items = g_ptr_array_new_with_free_func(work_item_free);
    size_t index;
    json_t *suspect;
    json_array_foreach (suspects, index, suspect) {
        Frame place = {g_intern_string(json_get_string(suspect, "file")),
                       (int)json_get_integer(suspect, "line")};
        Explanation explanation = explanation_from_json(suspect);
        explanation.cause = known_cause_from_json(suspect);
        if (place.file && explanation.cause.id)
            add_item(items, WORK_SUSPECT, place, explanation);
    }
    return items;
}

GPtrArray *work_list_of_upgrade(const Results *results, const Breaks *breaks) {
    WorkGroups groups = groups_new();
    EACH (Break, broken, breaks->breaks)
        add_failure(&groups, broken->cell->differs ? WORK_DIFFERS : WORK_BREAKS, broken->cell,
                    broken->cases);
    GPtrArray *items = groups_finish(&groups);
    g_autoptr(GHashTable) taken = table_by_string(NULL);
    EACH (WorkItem, item, items)
        g_hash_table_add(taken, g_strdup_printf("%s:%d", item->place.file, item->place.line));
    g_autoptr(GPtrArray) suspects = work_list_of_suspects(results->suspects);
    EACH (WorkItem, item, suspects) {
        g_autofree char *place = g_strdup_printf("%s:%d", item->place.file, item->place.line);
        if (!g_hash_table_contains(taken, place))
            add_item(items, WORK_SUSPECT, item->place, item->explanation);
    }
    return items;
}

const char *work_kind_name(WorkKind kind) {
    return (const char *[]){"fails", "breaks", "differs", "suspect"}[kind];
}

const char *work_item_note(const Results *results, const WorkItem *item) {
    guint passes = 0;
    guint fails = 0;
    EACH (Cell, cell, item->kind == WORK_BREAKS ? item->cells : NULL) {
        Verdict verdict = results_under_legacy(results, cell);
        passes += verdict == VERDICT_PASS;
        fails += verdict_is_failure(verdict);
    }
    if (passes && passes == item->cells->len)
        return "It passes on the new Paddle under legacy IR.";
    return fails && fails == item->cells->len ? "It also fails on the new Paddle under legacy IR."
                                              : NULL;
}

json_t *work_list_to_json(const GPtrArray *items) {
    json_t *list = json_array();
    EACH (WorkItem, item, items) {
        const Explanation *known = &item->explanation;
        const Cell *first = array_at(item->cells, 0);
        g_autofree char *error = first ? attempt_headline(&first->outcome) : NULL;
        json_t *object =
            json_pack("{so si ss so so so}", "file", json_text(item->place.file), "line",
                      MAX(item->place.line, 1), "kind", work_kind_name(item->kind), "cause",
                      json_text(known->cause.summary), "cure", json_text(known->cause.cure),
                      "cases", json_texts(item->cases));
        json_put_text(object, "id", known->cause.id);
        json_put_text(object, "source", known->source);
        json_put_text(object, "error", error);
        json_put_text(object, "advice", known->advice);
        json_array_append_new(list, object);
    }
    return json_pack("{so}", "items", list);
}
