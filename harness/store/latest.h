/* Each cell's latest verdict, over runs that may each have had only some of the cells. */
#pragma once

#include "record/results.h"
#include "store/cell_ids.h"
#include "store/history_entries.h"

/* The store keeps two of them, as if they were runs with these ids. */
typedef enum { AFTER_ALL_RUNS = -1, AFTER_PRUNED_RUNS = -2 } LatestPoint;

typedef struct {
    const CellIds *ids;
    GArray *entries; /* of HistoryEntry, by the cell's id; `cell` is 0 where there is none */
    RunInfo info;    /* every interpreter so far, and the settings of the last run that was red */
} Latest;

/* A killed run has this for a file that it had not finished, since it cannot name the cells. */
static inline bool cell_is_unfinished_file(const CellPlace *cell) {
    return !*cell->column.mode;
}

Latest *latest_load(Database *database, const CellIds *ids, LatestPoint point);
void latest_save(Database *database, const Latest *latest, LatestPoint point);
void latest_free(Latest *latest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Latest, latest_free)

/* NULL if the cell has no verdict. */
const HistoryEntry *latest_find(const Latest *latest, guint32 cell);

/* Takes in a later run, and forgets the cells that this run shows to be gone. */
void latest_advance(Latest *latest, const RunInfo *info, const GArray *entries);

/* A cell that a stopped run did not get to is notrun. */
Results *latest_results(const Latest *latest);

/* See migration_finish. Here such a cell keeps its verdict, and is left out if it has none. */
json_t *latest_progress(const Latest *latest);
