#include "store/history_entries.h"

#include "base/array.h"
#include <math.h>

enum { HAS_CAUSE = 0x80, PHASE_SHIFT = 5, SHORT_ENTRY = 7, LONG_ENTRY = 11 };

static bool has_flaked(const Cell *cell) {
    bool passed = false;
    bool failed = false;
    EACH (Attempt, attempt, cell->attempts) {
        passed |= verdict_is_pass(attempt_observed(attempt));
        failed |= verdict_is_failure(attempt_observed(attempt));
    }
    return cell->outcome.verdict == VERDICT_FLAKY || (passed && failed);
}

HistoryEntry history_entry_of(const Cell *cell) {
    const Attempt *outcome = &cell->outcome;
    return (HistoryEntry){.seconds = (float)outcome->seconds,
                          .verdict = outcome->verdict,
                          .observed = attempt_observed(outcome),
                          .phase = outcome->phase,
                          .flags = (cell->reused ? ENTRY_REUSED : 0) |
                                   (has_flaked(cell) ? ENTRY_FLAKED : 0) |
                                   (cell->has_values || cell->differs ? ENTRY_VALUES : 0)};
}

Cell *history_entry_to_cell(const HistoryEntry *entry, const CellPlace *place) {
    Cell *cell = cell_new(place->file, place->name, place->column);
    cell->outcome.verdict = entry->verdict;
    cell->outcome.observed = entry->observed;
    cell->outcome.expected_by = entry->observed != entry->verdict ? SOURCE_RULE : 0;
    cell->outcome.message = g_strdup("");
    cell->outcome.phase = entry->phase;
    cell->has_values = entry->flags & ENTRY_VALUES;
    return cell;
}

static int compare_entries(const void *a, const void *b) {
    guint32 first = ((const HistoryEntry *)a)->cell;
    guint32 second = ((const HistoryEntry *)b)->cell;
    return (first > second) - (first < second);
}

static void encode(GByteArray *bytes, const HistoryEntry *entry) {
    guint8 head[] = {entry->cell % CELLS_IN_CHUNK | (entry->cause ? HAS_CAUSE : 0),
                     entry->verdict | entry->observed << 4,
                     entry->flags | entry->phase << PHASE_SHIFT};
    guint32 tail[2];
    memcpy(tail, &entry->seconds, sizeof *tail);
    tail[0] = GUINT32_TO_LE(tail[0]);
    tail[1] = GUINT32_TO_LE(entry->cause);
    g_byte_array_append(bytes, head, sizeof head);
    g_byte_array_append(bytes, (guint8 *)tail, entry->cause ? sizeof tail : sizeof *tail);
}

void history_entries_save(Database *database, int64_t run, GArray *entries) {
    database_run(database, "DELETE FROM entries WHERE run = ?", "i", run);
    g_array_sort(entries, compare_entries);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    for (guint i = 0; i < entries->len; i++) {
        int64_t chunk = history_entry_at(entries, i)->cell / CELLS_IN_CHUNK;
        encode(bytes, history_entry_at(entries, i));
        if (i + 1 < entries->len &&
            history_entry_at(entries, i + 1)->cell / CELLS_IN_CHUNK == chunk)
            continue;
        database_run(database, "INSERT INTO entries VALUES (?, ?, ?)", "iib", run, chunk,
                     bytes->data, (size_t)bytes->len);
        g_byte_array_set_size(bytes, 0);
    }
}

/* What makes no sense is left out, so that a damaged byte costs one entry and not the history. */
static void decode(Database *database, Query *rows, GArray *entries) {
    while (database_next(database, rows)) {
        guint32 first = (guint32)sqlite3_column_int(rows, 0) * CELLS_IN_CHUNK;
        const guint8 *at = sqlite3_column_blob(rows, 1);
        for (int left = sqlite3_column_bytes(rows, 1), size; left >= SHORT_ENTRY;
             left -= size, at += size) {
            size = at[0] & HAS_CAUSE ? LONG_ENTRY : SHORT_ENTRY;
            guint32 tail[2] = {0};
            memcpy(tail, at + 3, MIN(size, left) - 3);
            tail[0] = GUINT32_FROM_LE(tail[0]);
            HistoryEntry entry = {first + at[0] % CELLS_IN_CHUNK,
                                  GUINT32_FROM_LE(tail[1]),
                                  0,
                                  at[1] & 0xf,
                                  at[1] >> 4,
                                  at[2] >> PHASE_SHIFT,
                                  at[2] % (1 << PHASE_SHIFT)};
            memcpy(&entry.seconds, tail, sizeof entry.seconds);
            if (entry.verdict < VERDICT_COUNT && entry.observed < VERDICT_COUNT &&
                isfinite(entry.seconds))
                g_array_append_val(entries, entry);
        }
    }
}

void history_entries_load(Database *database, int64_t run, GArray *entries) {
    decode(database,
           database_query(database, "SELECT chunk, bytes FROM entries WHERE run = ?", "i", run),
           entries);
}

void history_entries_load_chunk(Database *database, int64_t run, guint chunk, GArray *entries) {
    decode(database,
           database_query(database, "SELECT chunk, bytes FROM entries WHERE run = ? AND chunk = ?",
                          "ii", run, (int64_t)chunk),
           entries);
}
