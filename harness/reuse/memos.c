#include "reuse/memos.h"

#include <xxhash.h>

#include "base/array.h"
#include "base/places.h"
#include "reuse/inputs/digest_key.h"

enum { MAX_FOR_ONE_NAME = 4, MAX_AGE_SECONDS = 90 * 24 * 3600, MIN_SETS_TO_PRUNE = 200 };

InputSets *memos_begin(Database *database, const char *out, const GPtrArray *pythons) {
    database_begin(database, true);
    InputSets *sets = g_new(InputSets, 1);
    *sets = (InputSets){.database = database,
                        .digests = file_digests_new(database),
                        .out = out,
                        .pythons = pythons,
                        .folders = table_by_string((GDestroyNotify)g_hash_table_unref),
                        .checked = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free),
                        .saved = g_hash_table_new(NULL, NULL),
                        .servers = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    file_digests_remove_stale_bytecode(sets->digests);
    return sets;
}

static uint64_t checksum_of(MemoKey key, const char *content, const void *ids, size_t size,
                            const char *obstacle, bool reads_docstrings) {
    uint64_t checksum =
        XXH64(key.name, strlen(key.name), key.settings + reads_docstrings + (obstacle ? 2 : 0));
    return XXH64(ids, size, XXH64(content, strlen(content), checksum));
}

static Memo missing(Database *database, MemoKey key) {
    Query *row = database_query(
        database, "SELECT key_id FROM memos WHERE name = ? ORDER BY id DESC", "t", key.name);
    uint64_t key_id = database_number(database, row);
    if (!key_id)
        return (Memo){.change = "the store does not know it"};
    if (key_id != digest_key_id())
        return (Memo){.change = "the store's key is not in this cache folder"};
    return (Memo){.change = "its rules, options or columns changed"};
}

Memo memo_find(InputSets *sets, MemoKey key) {
    Database *database = sets->database;
    Query *row = database_query(
        database,
        "SELECT content, sets, obstacle, reads_docstrings, checksum, root, pending, failure "
        "FROM memos WHERE name = ? AND settings = ?",
        "ti", key.name, key.settings);
    if (!database_next(database, row))
        return missing(database, key);
    const char *content = query_text(row, 0);
    const char *ids = sqlite3_column_blob(row, 1);
    size_t size = sqlite3_column_bytes(row, 1);
    Memo memo = {.obstacle = g_intern_string(query_text(row, 2)),
                 .failure = g_intern_string(query_text(row, 7))};
    bool reads_docstrings = sqlite3_column_int(row, 3);
    if (!content || !query_text(row, 5) ||
        checksum_of(key, content, ids, size, memo.obstacle, reads_docstrings) !=
            (uint64_t)sqlite3_column_int64(row, 4)) {
        database_report_damage(database);
        return (Memo){.change = "the store is damaged"};
    }
    memo.change = sqlite3_column_int(row, 6) ? "its last run was cut short" : NULL;
    for (uint64_t id, at = 0; !memo.change && at + sizeof id <= size; at += sizeof id) {
        memcpy(&id, ids + at, sizeof id);
        memo.change = input_set_change(sets, id, reads_docstrings, query_text(row, 5));
    }
    memo.content = memo.change ? NULL : g_strdup(content);
    return memo;
}

void memo_save(InputSets *sets, MemoKey key, const GPtrArray *columns, const char *content,
               const Trace *trace, const char *failure) {
    g_autoptr(GString) lines = g_string_new("\n");
    EACH (char, column, columns)
        g_string_append_printf(lines, "%s\n", column);
    SavedSets saved = input_sets_save(sets, trace);
    g_autoptr(GArray) ids = saved.ids;
    size_t size = ids->len * sizeof(uint64_t);
    database_run(sets->database,
                 "REPLACE INTO memos VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, ?, ?)",
                 "titttbittiii", key.name, key.settings, lines->str, place_root(), content,
                 ids->data, size, (int64_t)saved.reads_docstrings, saved.obstacle, failure,
                 checksum_of(key, content, ids->data, size, saved.obstacle, saved.reads_docstrings),
                 g_get_real_time() / G_USEC_PER_SEC, digest_key_id());
    database_run(sets->database,
                 "DELETE FROM memos WHERE id IN (SELECT id FROM memos WHERE name = ? ORDER BY id "
                 "DESC LIMIT -1 OFFSET ?)",
                 "ti", key.name, (int64_t)MAX_FOR_ONE_NAME);
}

/* It counts, so that a later run's end does not clear the mark of one that was killed. */
void memo_set_pending(Database *database, const char *name, bool is_pending) {
    database_run(database, "UPDATE memos SET pending = max(0, pending + ?) WHERE name = ?", "it",
                 (int64_t)(is_pending ? 1 : -1), name);
}

void memo_forget_green(Database *database, const char *name, const char *column) {
    g_autofree char *line = g_strconcat("\n", column, "\n", NULL);
    database_run(database,
                 "DELETE FROM memos WHERE name = ? AND failure IS NULL AND instr(columns, ?)", "tt",
                 name, line);
}

static void prune(InputSets *sets) {
    Database *database = sets->database;
    database_run(database, "DELETE FROM memos WHERE made < ?", "i",
                 g_get_real_time() / G_USEC_PER_SEC - MAX_AGE_SECONDS);
    g_autoptr(GHashTable) live = g_hash_table_new(NULL, NULL);
    Query *rows = database_query(database, "SELECT sets FROM memos", "");
    while (database_next(database, rows)) {
        const char *ids = sqlite3_column_blob(rows, 0);
        for (uint64_t id, at = 0; at + sizeof id <= (size_t)sqlite3_column_bytes(rows, 0);
             at += sizeof id) {
            memcpy(&id, ids + at, sizeof id);
            g_hash_table_add(live, GSIZE_TO_POINTER(id));
        }
    }
    input_sets_prune(sets, live);
    database_run(database, "REPLACE INTO counters SELECT 'live sets', count(*) FROM input_sets",
                 "");
}

void memos_commit(InputSets *sets) {
    Database *database = sets->database;
    file_digests_save(sets->digests);
    int64_t count =
        database_number(database, database_query(database, "SELECT count(*) FROM input_sets", ""));
    int64_t live = database_number(
        database,
        database_query(database, "SELECT value FROM counters WHERE name = 'live sets'", ""));
    if (count > 2 * live + MIN_SETS_TO_PRUNE)
        prune(sets);
    database_commit(database);
    file_digests_free(sets->digests);
    g_hash_table_unref(sets->folders);
    g_hash_table_unref(sets->checked);
    g_hash_table_unref(sets->saved);
    g_hash_table_unref(sets->servers);
    g_free(sets);
}
