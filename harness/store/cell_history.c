#include "store/cell_history.h"

#include "base/array.h"

enum { LEAST_TIMES = 3, MOST_TIMES = 10 };

static void cell_history_free(void *pointer) {
    CellHistory *history = pointer;
    cell_free(history->place);
    g_array_unref(history->sightings);
    g_free(history);
}

GPtrArray *cell_histories_new(void) {
    return g_ptr_array_new_with_free_func(cell_history_free);
}

void cell_histories_add_file(GPtrArray *histories, Database *database, const char *file) {
    Query *rows =
        database_query(database, "SELECT * FROM cells WHERE file = ? AND mode != ''", "t", file);
    while (database_next(database, rows)) {
        CellPlace place = cell_ids_read_row(rows);
        CellHistory history = {cell_new(place.file, place.name, place.column),
                               sqlite3_column_int(rows, 0),
                               g_array_new(FALSE, FALSE, sizeof(Sighting))};
        g_ptr_array_add(histories, g_memdup2(&history, sizeof history));
    }
}

typedef struct {
    CellHistory *wanted[CELLS_IN_CHUNK];
    guint open; /* how many of them have room for more */
} HistoryChunk;

static void fill_chunk(HistoryChunk *chunk, guint number, Database *database, const GPtrArray *runs,
                       guint most) {
    g_autoptr(GArray) entries = history_entries_new();
    for (guint left = runs->len; left && chunk->open; left--) {
        const StoredRun *run = runs->pdata[left - 1];
        g_array_set_size(entries, 0);
        history_entries_load_chunk(database, run->id, number, entries);
        for (guint i = 0; i < entries->len; i++) {
            Sighting sighting = {run, *history_entry_at(entries, i)};
            CellHistory *history = chunk->wanted[sighting.entry.cell % CELLS_IN_CHUNK];
            if (!history || history->sightings->len == most)
                continue;
            g_array_append_val(history->sightings, sighting);
            chunk->open -= history->sightings->len == most;
        }
    }
}

void cell_histories_fill(const GPtrArray *histories, Database *database, const GPtrArray *runs,
                         guint most) {
    g_autoptr(GHashTable) chunks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    EACH (CellHistory, history, histories) {
        void *number = GUINT_TO_POINTER(history->id / CELLS_IN_CHUNK);
        HistoryChunk *chunk = g_hash_table_lookup(chunks, number);
        if (!chunk)
            g_hash_table_insert(chunks, number, chunk = g_new0(HistoryChunk, 1));
        chunk->wanted[history->id % CELLS_IN_CHUNK] = history;
        chunk->open++;
    }
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, chunks);
    for (void *number, *chunk; g_hash_table_iter_next(&iterator, &number, &chunk);)
        fill_chunk(chunk, GPOINTER_TO_UINT(number), database, runs, most);
}

static bool is_try(const HistoryEntry *entry) {
    return !(entry->flags & ENTRY_REUSED) &&
           (verdict_is_pass(entry->observed) || verdict_is_failure(entry->observed));
}

static bool are_alike(const RunInfo *a, const RunInfo *b, const char *label) {
    PaddleInfo paddles[] = {run_info_paddle(a, label), run_info_paddle(b, label)};
    return a->commit == b->commit && !a->modified && !b->modified &&
           memcmp(&paddles[0], &paddles[1], sizeof *paddles) == 0 &&
           settings_words_with(&a->settings, IN_RERUN) ==
               settings_words_with(&b->settings, IN_RERUN);
}

/* A run of other cells, or of the same ones with other options, may well have another verdict. */
static bool passed_at_that_commit(const CellHistory *history, const StoredRun *run) {
    for (guint i = 0; run->info.commit && i < history->sightings->len; i++) {
        const Sighting *other = sighting_at(history, i);
        if (is_try(&other->entry) && verdict_is_pass(other->entry.observed) &&
            are_alike(&run->info, &other->run->info, history->place->column.paddle))
            return true;
    }
    return false;
}

static void find_failing_since(const CellHistory *history, CellTrend *trend) {
    for (guint i = 0; i < history->sightings->len && !trend->before; i++) {
        const Sighting *sighting = sighting_at(history, i);
        Verdict verdict = sighting->entry.verdict;
        if (!verdict_is_red(verdict))
            trend->before = sighting;
        else if (verdict != VERDICT_NOTRUN)
            trend->failing_since = sighting;
    }
}

static int compare_seconds(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

CellTrend cell_history_trend(const CellHistory *history) {
    CellTrend trend = {0};
    find_failing_since(history, &trend);
    float times[MOST_TIMES];
    guint timed = 0;
    bool passes_now = false;
    bool passed_later = false;
    for (guint i = 0; i < history->sightings->len; i++) {
        const HistoryEntry *entry = &sighting_at(history, i)->entry;
        if (!is_try(entry))
            continue;
        bool passed = verdict_is_pass(entry->observed);
        if (trend.tries++ == 0) {
            trend.seconds = entry->seconds;
            passes_now = passed_later = passed;
        } else if (passed && timed < MOST_TIMES) {
            times[timed++] = entry->seconds;
        }
        trend.flakes += entry->flags & ENTRY_FLAKED ||
                        (!passed && passed_at_that_commit(history, sighting_at(history, i)->run));
        trend.flips += passed != passed_later;
        passed_later = passed;
    }
    qsort(times, timed, sizeof *times, compare_seconds);
    trend.usual_seconds = passes_now && timed >= LEAST_TIMES ? times[timed / 2] : 0;
    return trend;
}

StoredHeadline stored_headline(Database *database, guint32 id) {
    Query *row = database_query(database, "SELECT line, known, pattern FROM causes WHERE id = ?",
                                "i", (int64_t)id);
    if (!database_next(database, row))
        return (StoredHeadline){0};
    return (StoredHeadline){g_intern_string(query_text(row, 0)),
                            g_intern_string(query_text(row, 1)), sqlite3_column_int64(row, 2)};
}
