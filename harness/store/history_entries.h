/* A run's cells as the store keeps them, in a few bytes each. */
#pragma once

#include "record/cell.h"
#include "store/database.h"

enum {
    ENTRY_REUSED = 1 << 0,
    ENTRY_WHOLE_FILE = 1 << 1, /* all of its file ran */
    ENTRY_MISSING = 1 << 2,    /* a later run set out to run it, and was stopped */
    ENTRY_FLAKED = 1 << 3,     /* it both failed and passed within the run */
    ENTRY_VALUES = 1 << 4,     /* its values are compared between columns */
};

/* Entries are stored together for this many consecutive ids of cells. */
enum { CELLS_IN_CHUNK = 64 };

typedef struct {
    guint32 cell;  /* its id, from 1 */
    guint32 cause; /* its id, or 0 */
    float seconds;
    guint8 verdict, observed, phase, flags;
} HistoryEntry;

/* Without the two ids. */
HistoryEntry history_entry_of(const Cell *cell);

/* A cell in this place with the entry's verdict. It has no message. */
Cell *history_entry_to_cell(const HistoryEntry *entry, const CellPlace *place);

/* Each takes an array of HistoryEntry. Saving sorts it, and replaces what the run had. */
void history_entries_save(Database *database, int64_t run, GArray *entries);
void history_entries_load(Database *database, int64_t run, GArray *entries);
void history_entries_load_chunk(Database *database, int64_t run, guint chunk, GArray *entries);

static inline GArray *history_entries_new(void) {
    return g_array_new(FALSE, TRUE, sizeof(HistoryEntry));
}

static inline HistoryEntry *history_entry_at(const GArray *entries, guint index) {
    return &g_array_index(entries, HistoryEntry, index);
}
