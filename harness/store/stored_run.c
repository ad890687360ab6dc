#include "store/stored_run.h"

#include "base/array.h"
#include "base/error.h"
#include "record/run_line.h"
#include "verdict/headline.h"

#include <xxhash.h>

static void stored_run_free(void *pointer) {
    StoredRun *run = pointer;
    json_decref(run->progress);
    g_free(run);
}

GPtrArray *stored_runs_load(Database *database) {
    GPtrArray *runs = g_ptr_array_new_with_free_func(stored_run_free);
    Query *rows = database_query(
        database, "SELECT id, cells, header, progress FROM runs ORDER BY started, id", "");
    while (database_next(database, rows)) {
        g_autoptr(json_t) line = query_json(rows, 2);
        StoredRun run = {.id = sqlite3_column_int64(rows, 0),
                         .cells = sqlite3_column_int64(rows, 1),
                         .info = run_line_read(line),
                         .complete = json_get_bool(line, "complete"),
                         .exit_status = (int)json_get_integer(line, "exit"),
                         .seconds = json_get_number(line, "seconds"),
                         .progress = query_json(rows, 3)};
        for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
            run.counts[verdict] =
                json_get_integer(json_object_get(line, "counts"), verdict_name(verdict));
        g_ptr_array_add(runs, g_memdup2(&run, sizeof run));
    }
    return runs;
}

RunInfo stored_run_info(const Results *results) {
    RunInfo info = results->info;
    bool may_lack_cells = results_were_cut_short(results);
    EACH (Cell, cell, results->cells)
        may_lack_cells |= cell->outcome.verdict == VERDICT_NOTRUN;
    if (may_lack_cells || info.shard.count)
        info.searched = NULL;
    info.reran_failed &= !may_lack_cells;
    info.files = info.cases = info.left_out = info.changed = info.gaps = info.parts = NULL;
    info.shard = (ShardInfo){0};
    return info;
}

json_t *stored_run_counts_json(const guint *counts) {
    json_t *object = json_object();
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (counts[verdict])
            json_object_set_new(object, verdict_name(verdict), json_integer(counts[verdict]));
    return object;
}

static char *stored_text(const Results *results, const RunInfo *info) {
    guint counts[VERDICT_COUNT] = {0};
    EACH (Cell, cell, results->cells)
        counts[cell->outcome.verdict]++;
    g_autoptr(json_t) line = run_line_write(info);
    json_object_update_new(line, json_pack("{sb si sf so}", "complete", results->complete, "exit",
                                           results->exit_status, "seconds", results->seconds,
                                           "counts", stored_run_counts_json(counts)));
    return json_dumps(line, JSON_COMPACT | JSON_REAL_PRECISION(9));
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
                 "tit", line, pattern, finding_list_first(cell->findings)->id);
    return database_number(
        database, database_query(database, "SELECT id FROM causes WHERE line = ?", "t", line));
}

static void add_entries(Database *database, const Results *results, const RunCells *cells) {
    g_autoptr(GHashTable) whole = results_whole_files(results);
    g_autoptr(GHashTable) patterns = table_by_string(NULL);
    EACH (Cell, cell, results->cells) {
        HistoryEntry entry = history_entry_of(cell);
        entry.cell = cell_ids_get(cells->ids, &cell->place);
        entry.flags |= g_hash_table_contains(whole, cell->file) ? ENTRY_WHOLE_FILE : 0;
        if (verdict_is_failure(entry.observed) || entry.verdict == VERDICT_FLAKY)
            entry.cause =
                cause_id(database, patterns, cell, latest_find(cells->earlier, entry.cell));
        g_array_append_val(cells->entries, entry);
    }
    g_autoptr(GPtrArray) unfinished = results_unfinished_files(results);
    EACH (char, file, unfinished) {
        CellPlace place = {.file = file, .name = "", .column = column_make(NULL, "", NULL)};
        HistoryEntry entry = {cell_ids_get(cells->ids, &place), .verdict = VERDICT_NOTRUN,
                              .observed = VERDICT_NOTRUN};
        g_array_append_val(cells->entries, entry);
    }
}

int64_t stored_run_insert(Database *database, const Results *results, const RunInfo *info,
                          const RunCells *cells) {
    g_autoptr(GString) identities = g_string_new(NULL);
    g_autofree char *own = results_identity(results);
    g_string_append(identities, own);
    EACH_TEXT (part, results->info.parts)
        g_string_append_printf(identities, " %s", *part);
    g_autofree char *text = stored_text(results, info);
    database_run(
        database,
        "INSERT INTO runs (started, identities, cells, watched, header) VALUES (?, ?, ?, ?, ?)",
        "ttiit", info->started, identities->str, (int64_t)results->cells->len,
        (int64_t)(info->kind == RUN_WATCHED), text);
    int64_t run =
        database_number(database, database_query(database, "SELECT last_insert_rowid()", ""));
    add_entries(database, results, cells);
    history_entries_save(database, run, cells->entries);
    return run;
}
