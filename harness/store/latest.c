#include "store/latest.h"

#include "base/array.h"
#include "base/files.h"

/* What a run has shown about the cells that it lacks. */
typedef struct {
    GHashTable *cells;                    /* the ids of those that it has */
    GHashTable *columns;                  /* the names of its Paddles and modes */
    GHashTable *files;                    /* interned */
    GHashTable *whole_files;              /* interned */
    char **searched;                      /* the folders of which it ran every test */
    bool is_rerun;                        /* it ran all the cases under each row that was red */
    GHashTable *groups_run, *groups_left; /* the keys of files and classes, for a rerun */
} RunScope;

Latest *latest_load(Database *database, const CellIds *ids, LatestPoint point) {
    Latest *latest = g_new(Latest, 1);
    Query *row =
        database_query(database, "SELECT header FROM latest WHERE id = ?", "i", (int64_t)point);
    json_t *header = database_next(database, row) ? query_json(row, 0) : NULL;
    *latest = (Latest){ids, history_entries_new(), header ? header : json_object()};
    g_autoptr(GArray) entries = history_entries_new();
    history_entries_load(database, point, entries);
    latest_advance(latest, NULL, entries);
    return latest;
}

void latest_save(Database *database, const Latest *latest, LatestPoint point) {
    g_autoptr(GArray) entries = history_entries_new();
    for (guint id = 1; id < latest->entries->len; id++)
        if (latest_find(latest, id))
            g_array_append_vals(entries, latest_find(latest, id), 1);
    history_entries_save(database, point, entries);
    g_autofree char *header = json_dumps(latest->header, JSON_COMPACT);
    database_run(database, "REPLACE INTO latest VALUES (?, ?)", "it", (int64_t)point, header);
}

void latest_free(Latest *latest) {
    g_array_unref(latest->entries);
    json_decref(latest->header);
    g_free(latest);
}

const HistoryEntry *latest_find(const Latest *latest, guint32 cell) {
    const HistoryEntry *entry =
        cell < latest->entries->len ? history_entry_at(latest->entries, cell) : NULL;
    return entry && entry->cell ? entry : NULL;
}

static char *column_key(const Cell *cell) {
    return (char *)column_name((Column){cell->column.paddle, cell->column.mode});
}

static char *group_key(const Cell *cell, size_t name_length) {
    return g_strdup_printf("%s\n%s\n%.*s", cell->file, column_key(cell), (int)name_length,
                           cell->name);
}

static void add_groups(GHashTable *groups, const Cell *cell) {
    g_hash_table_add(groups, group_key(cell, 0));
    g_hash_table_add(groups, group_key(cell, strcspn(cell->name, ".")));
}

static bool was_searched(const RunScope *scope, const char *file) {
    for (char **folder = scope->searched; folder && *folder; folder++)
        if (g_str_equal(*folder, ".") ? !g_str_has_prefix(file, "../")
                                      : path_is_within(file, *folder))
            return true;
    return false;
}

/* A file or a class has a row only while it fails, so a rerun that mends it leaves no cell. */
static bool is_gone(const RunScope *scope, const Cell *cell) {
    bool is_whole =
        g_hash_table_contains(scope->whole_files, cell->file) || was_searched(scope, cell->file);
    if (!is_whole && !(scope->is_rerun && g_hash_table_contains(scope->files, cell->file)))
        return false;
    if (is_whole || cell_is_unfinished_file(cell))
        return cell_is_unfinished_file(cell) ||
               g_hash_table_contains(scope->columns, column_key(cell));
    g_autofree char *key = group_key(cell, strlen(cell->name));
    return g_hash_table_contains(scope->groups_run, key) &&
           !g_hash_table_contains(scope->groups_left, key);
}

static void forget_gone_cells(Latest *latest, const json_t *header, const GArray *entries) {
    g_autoptr(GHashTable) cells = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) columns = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) whole_files = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) groups_run = table_by_string(NULL);
    g_autoptr(GHashTable) groups_left = table_by_string(NULL);
    g_auto(GStrv) searched = json_get_vector(header, "searched");
    RunScope scope = {cells,       columns,    files,
                      whole_files, searched,   json_get_bool(header, "reran_failed"),
                      groups_run,  groups_left};
    for (guint i = 0; i < entries->len; i++) {
        const HistoryEntry *entry = history_entry_at(entries, i);
        const Cell *cell = cell_ids_place(latest->ids, entry->cell);
        g_hash_table_add(cells, GUINT_TO_POINTER(entry->cell));
        if (!cell || entry->verdict == VERDICT_NOTRUN)
            continue;
        g_hash_table_add(columns, column_key(cell));
        g_hash_table_add(files, (char *)cell->file);
        if (entry->flags & ENTRY_WHOLE_FILE)
            g_hash_table_add(whole_files, (char *)cell->file);
        if (scope.is_rerun)
            add_groups(groups_run, cell);
    }
    g_autoptr(GPtrArray) absent = g_ptr_array_new();
    for (guint id = 1; id < latest->entries->len; id++) {
        if (!latest_find(latest, id) || g_hash_table_contains(cells, GUINT_TO_POINTER(id)))
            continue;
        HistoryEntry *entry = history_entry_at(latest->entries, id);
        const Cell *cell = cell_ids_place(latest->ids, id);
        g_ptr_array_add(absent, entry);
        if (scope.is_rerun && *cell->name && entry->phase != PHASE_TEARDOWN &&
            g_hash_table_contains(files, cell->file))
            add_groups(groups_left, cell);
    }
    EACH (HistoryEntry, entry, absent)
        if (is_gone(&scope, cell_ids_place(latest->ids, entry->cell)))
            *entry = (HistoryEntry){0};
}

static void update_member(json_t *object, const char *key, json_t *newer) {
    if (!json_is_object(json_object_get(object, key)))
        json_object_set_new(object, key, json_object());
    json_object_update(json_object_get(object, key), newer);
}

static void take_header(json_t *kept, const json_t *header, bool has_red) {
    json_t *rerun = json_object_get(header, "rerun");
    update_member(kept, "versions", json_object_get(header, "versions"));
    update_member(kept, "environments", json_object_get(header, "environments"));
    update_member(kept, "paddles", json_object_get(rerun, "paddles"));
    if (json_object_get(header, "upgrade"))
        json_object_set(kept, "upgrade", json_object_get(header, "upgrade"));
    if (has_red) {
        json_object_set_new(kept, "rerun", rerun ? json_deep_copy(rerun) : json_object());
        json_object_set_new(kept, "fail_on_flaky",
                            json_boolean(json_get_bool(header, "fail_on_flaky")));
    }
}

void latest_advance(Latest *latest, const json_t *header, const GArray *entries) {
    if (header)
        forget_gone_cells(latest, header, entries);
    bool fail_on_flaky = json_get_bool(header, "fail_on_flaky");
    bool has_red = false;
    for (guint i = 0; i < entries->len; i++) {
        const HistoryEntry *entry = history_entry_at(entries, i);
        if (!cell_ids_place(latest->ids, entry->cell))
            continue;
        has_red |= verdict_fails_run(entry->verdict, NULL, fail_on_flaky);
        if (entry->cell >= latest->entries->len)
            g_array_set_size(latest->entries, entry->cell + 1);
        HistoryEntry *kept = history_entry_at(latest->entries, entry->cell);
        if (entry->verdict == VERDICT_NOTRUN && kept->cell)
            kept->flags |= ENTRY_MISSING;
        else
            *kept = *entry;
    }
    if (header)
        take_header(latest->header, header, has_red);
}

Results *latest_results(const Latest *latest, bool marks_missing) {
    Results *results = results_new(latest->header);
    results->complete = true;
    for (guint id = 1; id < latest->entries->len; id++) {
        const HistoryEntry *entry = latest_find(latest, id);
        if (!entry || (entry->verdict == VERDICT_NOTRUN && !marks_missing))
            continue;
        Cell *cell =
            results_put(results, history_entry_to_cell(entry, cell_ids_place(latest->ids, id)));
        if (marks_missing && entry->flags & ENTRY_MISSING)
            cell->outcome.verdict = VERDICT_NOTRUN;
    }
    return results;
}
