#include "store/stored_run.h"

#include "base/array.h"
#include "base/error.h"
#include "verdict/headline.h"

#include <xxhash.h>

static void stored_run_free(void *pointer) {
    StoredRun *run = pointer;
    json_decref(run->header);
    json_decref(run->progress);
    g_free(run);
}

GPtrArray *stored_runs_load(Database *database) {
    GPtrArray *runs = g_ptr_array_new_with_free_func(stored_run_free);
    Query *rows = database_query(
        database, "SELECT id, cells, header, progress FROM runs ORDER BY started, id", "");
    while (database_next(database, rows)) {
        StoredRun run = {sqlite3_column_int64(rows, 0), sqlite3_column_int64(rows, 1),
                         query_json(rows, 2), query_json(rows, 3)};
        g_ptr_array_add(runs, g_memdup2(&run, sizeof run));
    }
    return runs;
}

json_t *stored_run_header(const Results *results) {
    guint counts[VERDICT_COUNT] = {0};
    EACH (Cell, cell, results->cells)
        counts[cell->outcome.verdict]++;
    json_t *header = json_pack("{sb si sf s{}}", "complete", results->complete, "exit",
                               results->exit_status, "seconds", results->seconds, "counts");
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (counts[verdict])
            json_object_set_new(json_object_get(header, "counts"), verdict_name(verdict),
                                json_integer(counts[verdict]));
    static const char *const keys[] = {"started",      "commit",      "modified", "versions",
                                       "environments", "rerun",       "upgrade",  "fail_on_flaky",
                                       "searched",     "reran_failed"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (json_object_get(results->header, keys[i]))
            json_object_set(header, keys[i], json_object_get(results->header, keys[i]));
    /* A cell that such a run lacks may well be there still. */
    if (results_were_cut_short(results) || counts[VERDICT_NOTRUN]) {
        json_object_del(header, "searched");
        json_object_del(header, "reran_failed");
    }
    if (json_object_get(results->header, "shard"))
        json_object_del(header, "searched");
    return header;
}

/* A cell keeps its cause's id while only numbers and the like change, or each run would add lines.
 * `patterns` has the digest of each line's pattern so far. */
static guint32 cause_id(Database *database, GHashTable *patterns, const Cell *cell,
                        const HistoryEntry *earlier) {
    g_autofree char *line = attempt_headline(&cell->outcome);
    if (!g_hash_table_contains(patterns, line)) {
        g_autofree char *pattern = headline_pattern(line);
        g_hash_table_insert(patterns, g_strdup(line),
                            GUINT_TO_POINTER(XXH32(pattern, strlen(pattern), 0)));
    }
    int64_t pattern = GPOINTER_TO_UINT(g_hash_table_lookup(patterns, line));
    if (earlier &&
        database_number(database,
                        database_query(database, "SELECT pattern = ? FROM causes WHERE id = ?",
                                       "ii", pattern, (int64_t)earlier->cause)))
        return earlier->cause;
    database_run(database, "INSERT OR IGNORE INTO causes (line, pattern, known) VALUES (?, ?, ?)",
                 "tit", line, pattern, cell->explanation.cause.id);
    return database_number(
        database, database_query(database, "SELECT id FROM causes WHERE line = ?", "t", line));
}

static void add_entries(Database *database, const Results *results, const RunCells *cells) {
    g_autoptr(GHashTable) whole = results_whole_files(results);
    g_autoptr(GHashTable) patterns = table_by_string(NULL);
    EACH (Cell, cell, results->cells) {
        HistoryEntry entry = history_entry_of(cell);
        entry.cell = cell_ids_get(cells->ids, cell);
        entry.flags |= g_hash_table_contains(whole, cell->file) ? ENTRY_WHOLE_FILE : 0;
        if (verdict_is_failure(entry.observed) || entry.verdict == VERDICT_FLAKY)
            entry.cause =
                cause_id(database, patterns, cell, latest_find(cells->earlier, entry.cell));
        g_array_append_val(cells->entries, entry);
    }
    g_autoptr(GPtrArray) unfinished = results_unfinished_files(results);
    EACH (char, file, unfinished) {
        Cell place = {.file = file, .name = "", .column = column_make(NULL, "", NULL)};
        HistoryEntry entry = {cell_ids_get(cells->ids, &place), .verdict = VERDICT_NOTRUN,
                              .observed = VERDICT_NOTRUN};
        g_array_append_val(cells->entries, entry);
    }
}

int64_t stored_run_insert(Database *database, const Results *results, const json_t *header,
                          const RunCells *cells) {
    g_autoptr(GString) identities = g_string_new(NULL);
    g_autofree char *own = results_identity(results);
    g_auto(GStrv) parts = json_get_vector(results->header, "parts");
    g_string_append(identities, own);
    for (char **part = parts; part && *part; part++)
        g_string_append_printf(identities, " %s", *part);
    g_autofree char *text = json_dumps(header, JSON_COMPACT | JSON_REAL_PRECISION(9));
    database_run(
        database,
        "INSERT INTO runs (started, identities, cells, watched, header) VALUES (?, ?, ?, ?, ?)",
        "ttiit", json_get_string(header, "started"), identities->str, (int64_t)results->cells->len,
        (int64_t)json_get_bool(results->header, "watched"), text);
    int64_t run =
        database_number(database, database_query(database, "SELECT last_insert_rowid()", ""));
    add_entries(database, results, cells);
    history_entries_save(database, run, cells->entries);
    return run;
}
