#include "store/latest.h"

#include "base/array.h"
#include "base/files.h"
#include "record/run_line.h"
#include "record/views/migration.h"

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
    g_autoptr(json_t) line = database_next(database, row) ? query_json(row, 0) : NULL;
    *latest = (Latest){ids, history_entries_new(), run_line_read(line)};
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
    g_autoptr(json_t) line = run_line_write(&latest->info);
    g_autofree char *header = json_dumps(line, JSON_COMPACT);
    database_run(database, "REPLACE INTO latest VALUES (?, ?)", "it", (int64_t)point, header);
}

void latest_free(Latest *latest) {
    g_array_unref(latest->entries);
    g_free(latest);
}

const HistoryEntry *latest_find(const Latest *latest, guint32 cell) {
    const HistoryEntry *entry =
        cell < latest->entries->len ? history_entry_at(latest->entries, cell) : NULL;
    return entry && entry->cell ? entry : NULL;
}

static char *column_key(const CellPlace *cell) {
    return (char *)column_name((Column){cell->column.paddle, cell->column.mode});
}

static char *group_key(const CellPlace *cell, size_t name_length) {
    return g_strdup_printf("%s\n%s\n%.*s", cell->file, column_key(cell), (int)name_length,
                           cell->name);
}

static void add_groups(GHashTable *groups, const CellPlace *cell) {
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
static bool is_gone(const RunScope *scope, const CellPlace *cell) {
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

static void forget_gone_cells(Latest *latest, const RunInfo *info, const GArray *entries) {
    g_autoptr(GHashTable) cells = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) columns = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) whole_files = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) groups_run = table_by_string(NULL);
    g_autoptr(GHashTable) groups_left = table_by_string(NULL);
    RunScope scope = {.cells = cells,
                      .columns = columns,
                      .files = files,
                      .whole_files = whole_files,
                      .searched = info->searched,
                      .is_rerun = info->reran_failed,
                      .groups_run = groups_run,
                      .groups_left = groups_left};
    for (guint i = 0; i < entries->len; i++) {
        const HistoryEntry *entry = history_entry_at(entries, i);
        const CellPlace *cell = cell_ids_place(latest->ids, entry->cell);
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
        const CellPlace *cell = cell_ids_place(latest->ids, id);
        g_ptr_array_add(absent, entry);
        if (scope.is_rerun && *cell->name && entry->phase != PHASE_TEARDOWN &&
            g_hash_table_contains(files, cell->file))
            add_groups(groups_left, cell);
    }
    EACH (HistoryEntry, entry, absent)
        if (is_gone(&scope, cell_ids_place(latest->ids, entry->cell)))
            *entry = (HistoryEntry){0};
}

static void take_info(RunInfo *kept, const RunInfo *info, bool has_red) {
    EACH_PADDLE (paddle, info)
        run_info_put_paddle(kept, paddle);
    if (info->kind == RUN_UPGRADE) {
        kept->kind = RUN_UPGRADE;
        kept->from = info->from;
        kept->to = info->to;
    }
    if (has_red) {
        kept->cwd = info->cwd;
        kept->settings = info->settings;
        kept->settings.modes = run_info_modes(info);
    }
}

void latest_advance(Latest *latest, const RunInfo *info, const GArray *entries) {
    if (info)
        forget_gone_cells(latest, info, entries);
    bool fail_on_flaky = info && info->settings.fail_on_flaky;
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
    if (info)
        take_info(&latest->info, info, has_red);
}

Results *latest_results(const Latest *latest) {
    Results *results = results_new(&latest->info);
    results->complete = true;
    for (guint id = 1; id < latest->entries->len; id++) {
        const HistoryEntry *entry = latest_find(latest, id);
        if (!entry)
            continue;
        Cell *cell =
            results_put(results, history_entry_to_cell(entry, cell_ids_place(latest->ids, id)));
        if (entry->flags & ENTRY_MISSING)
            cell->outcome.verdict = VERDICT_NOTRUN;
    }
    return results;
}

json_t *latest_progress(const Latest *latest) {
    g_autoptr(GHashTable) by_file =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint id = 1; id < latest->entries->len; id++) {
        const HistoryEntry *entry = latest_find(latest, id);
        if (!entry || entry->verdict == VERDICT_NOTRUN)
            continue;
        char *file = (char *)cell_ids_place(latest->ids, id)->file;
        if (!g_hash_table_contains(by_file, file))
            g_hash_table_insert(by_file, file, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_file, file), (HistoryEntry *)entry);
    }
    Migration migration = migration_new();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, by_file);
    for (void *entries; g_hash_table_iter_next(&iterator, NULL, &entries);) {
        g_autoptr(Results) results = results_new(&latest->info);
        EACH (HistoryEntry, entry, entries)
            results_put(results,
                        history_entry_to_cell(entry, cell_ids_place(latest->ids, entry->cell)));
        migration_add(&migration, results);
    }
    return migration_finish(&migration);
}
