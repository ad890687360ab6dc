#include "store/history.h"

#include "base/array.h"
#include "record/record.h"
#include "record/record_reader.h"
#include "store/latest.h"
#include "store/stored_run.h"

#include <sys/stat.h>
#include <unistd.h>

static int64_t counter(Database *database, const char *name) {
    return database_number(
        database, database_query(database, "SELECT value FROM counters WHERE name = ?", "t", name));
}

static void set_counter(Database *database, const char *name, int64_t value) {
    database_run(database, "REPLACE INTO counters VALUES (?, ?)", "ti", name, value);
}

static void remove_run(Database *database, int64_t run) {
    database_run(database, "DELETE FROM entries WHERE run = ?", "i", run);
    database_run(database, "DELETE FROM runs WHERE id = ?", "i", run);
}

static int64_t run_with(Database *database, const char *identity) {
    return database_number(
        database,
        database_query(database, "SELECT id FROM runs WHERE instr(identities, ?)", "t", identity));
}

/* A merged run stands for its shards, and each round of `watch` for the round before. */
static void remove_replaced_runs(Database *database, const RunInfo *info) {
    EACH_TEXT (part, info->parts)
        remove_run(database, run_with(database, *part));
    if (info->kind == RUN_WATCHED && info->changed)
        remove_run(
            database,
            database_number(
                database,
                database_query(
                    database,
                    "SELECT id FROM runs WHERE watched AND id = (SELECT max(id) FROM runs)", "")));
}

static void save_progress(Database *database, const Latest *latest, int64_t run) {
    g_autoptr(json_t) progress = latest_progress(latest);
    g_autofree char *text = json_dumps(progress, JSON_COMPACT);
    database_run(database, "UPDATE runs SET progress = ? WHERE id = ?", "ti", text, run);
}

/* Also if a stored run has all its shards and more. */
static bool is_stored(Database *database, const Results *results) {
    g_autofree char *identity = results_identity(results);
    char **parts = results->info.parts;
    int64_t merged = parts && *parts ? run_with(database, parts[0]) : 0;
    for (char **part = parts; merged && *part; part++)
        merged = run_with(database, *part) == merged ? merged : 0;
    return run_with(database, identity) ||
           database_number(database,
                           database_query(database,
                                          "SELECT instr(identities, ' ') FROM runs WHERE id = ?",
                                          "i", merged));
}

static bool add_run(Database *database, const Results *results) {
    if (is_stored(database, results))
        return false;
    remove_replaced_runs(database, &results->info);
    g_autoptr(CellIds) ids = cell_ids_load(database);
    g_autoptr(Latest) latest = latest_load(database, ids, AFTER_ALL_RUNS);
    g_autoptr(GArray) entries = history_entries_new();
    RunInfo info = stored_run_info(results);
    int64_t run = stored_run_insert(database, results, &info, &(RunCells){ids, latest, entries});
    if (database_number(
            database, database_query(database, "SELECT id FROM runs ORDER BY started DESC, id DESC",
                                     "")) != run)
        set_counter(database, "out of order", true);
    latest_advance(latest, &info, entries);
    latest_save(database, latest, AFTER_ALL_RUNS);
    save_progress(database, latest, run);
    return true;
}

static void advance_by(Database *database, Latest *latest, const StoredRun *run) {
    g_autoptr(GArray) entries = history_entries_new();
    history_entries_load(database, run->id, entries);
    latest_advance(latest, &run->info, entries);
}

/* An imported run may be older than others, whose progress then has to be worked out again. */
static void replay(Database *database) {
    g_autoptr(CellIds) ids = cell_ids_load(database);
    g_autoptr(Latest) latest = latest_load(database, ids, AFTER_PRUNED_RUNS);
    g_autoptr(GPtrArray) runs = stored_runs_load(database);
    EACH (StoredRun, run, runs) {
        advance_by(database, latest, run);
        save_progress(database, latest, run->id);
    }
    latest_save(database, latest, AFTER_ALL_RUNS);
    set_counter(database, "out of order", false);
}

static void remove_unused(Database *database, Query *ids, GHashTable *used, const char *removal) {
    g_autoptr(GPtrArray) unused = g_ptr_array_new();
    while (database_next(database, ids))
        if (!g_hash_table_contains(used, GINT_TO_POINTER(sqlite3_column_int(ids, 0))))
            g_ptr_array_add(unused, GINT_TO_POINTER(sqlite3_column_int(ids, 0)));
    for (guint i = 0; i < unused->len; i++)
        database_run(database, removal, "i", (int64_t)GPOINTER_TO_INT(unused->pdata[i]));
}

static void remove_unused_names(Database *database) {
    g_autoptr(GHashTable) cells = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) causes = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) entries = history_entries_new();
    Query *runs = database_query(database, "SELECT id FROM runs UNION SELECT id FROM latest", "");
    while (database_next(database, runs)) {
        g_array_set_size(entries, 0);
        history_entries_load(database, sqlite3_column_int64(runs, 0), entries);
        for (guint i = 0; i < entries->len; i++) {
            g_hash_table_add(cells, GUINT_TO_POINTER(history_entry_at(entries, i)->cell));
            g_hash_table_add(causes, GUINT_TO_POINTER(history_entry_at(entries, i)->cause));
        }
    }
    remove_unused(database, database_query(database, "SELECT id FROM cells", ""), cells,
                  "DELETE FROM cells WHERE id = ?");
    remove_unused(database, database_query(database, "SELECT id FROM causes", ""), causes,
                  "DELETE FROM causes WHERE id = ?");
}

/* It goes a tenth below the bounds, since finding the unused names means reading everything. */
static void prune(Database *database) {
    int64_t count =
        database_number(database, database_query(database, "SELECT count(*) FROM runs", ""));
    int64_t cells =
        database_number(database, database_query(database, "SELECT sum(cells) FROM runs", ""));
    if (count <= MAX_KEPT_RUNS && cells <= MAX_KEPT_CELLS)
        return;
    g_autoptr(CellIds) ids = cell_ids_load(database);
    g_autoptr(Latest) pruned = latest_load(database, ids, AFTER_PRUNED_RUNS);
    g_autoptr(GPtrArray) runs = stored_runs_load(database);
    EACH (StoredRun, run, runs) {
        if (count == 1 || (count <= MAX_KEPT_RUNS - MAX_KEPT_RUNS / 10 &&
                           cells <= MAX_KEPT_CELLS - MAX_KEPT_CELLS / 10))
            break;
        advance_by(database, pruned, run);
        remove_run(database, run->id);
        count--;
        cells -= run->cells;
    }
    latest_save(database, pruned, AFTER_PRUNED_RUNS);
    remove_unused_names(database);
}

void history_settle(Database *database) {
    database_begin(database, true);
    if (counter(database, "out of order"))
        replay(database);
    prune(database);
    database_commit(database);
}

bool history_import(Database *database, const Results *results) {
    database_begin(database, true);
    bool is_new = add_run(database, results);
    database_commit(database);
    return is_new;
}

/* Spares reading a record that has been added. 0 if there is none. */
static int64_t record_signature(const char *folder) {
    g_autofree char *path = g_build_filename(folder, RECORD_NAME, NULL);
    struct stat status;
    return stat(path, &status) == 0
               ? status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec + status.st_size
               : 0;
}

static void keep_record(Database *database, const Results *results, int64_t signature) {
    database_begin(database, true);
    add_run(database, results);
    set_counter(database, "last record", signature);
    database_commit(database);
    history_settle(database);
}

void history_keep(const char *folder, const Results *results) {
    g_autoptr(Database) database = database_open(folder, true);
    keep_record(database, results, record_signature(folder));
}

static bool is_being_written(const char *folder) {
    int lock = record_lock(folder, NULL);
    if (lock >= 0)
        close(lock);
    return lock < 0;
}

void history_catch_up(const char *folder) {
    int64_t signature = record_signature(folder);
    g_autoptr(Database) database = signature ? database_open(folder, true) : NULL;
    if (!database || counter(database, "last record") == signature ||
        !database_check(database, NULL))
        return;
    g_autoptr(Results) results = results_read(folder, NULL);
    if (results && (results->complete || !is_being_written(folder)) &&
        record_signature(folder) == signature)
        keep_record(database, results, signature);
}

Results *history_latest(const char *folder, GError **error) {
    g_autoptr(Database) database = database_open(folder, false);
    if (counter(database, "out of order"))
        history_settle(database);
    database_begin(database, false);
    g_autoptr(CellIds) ids = cell_ids_load(database);
    g_autoptr(Latest) latest = latest_load(database, ids, AFTER_ALL_RUNS);
    database_commit(database);
    return database_check(database, error) ? latest_results(latest) : NULL;
}
