/* What the store knows of single cells, over the runs. */
#pragma once

#include "store/stored_run.h"

typedef struct {
    const StoredRun *run;
    HistoryEntry entry;
} Sighting;

typedef struct {
    Cell *place;
    guint32 id;
    GArray *sightings; /* of Sighting, the newest first */
} CellHistory;

typedef struct {
    const Sighting *failing_since; /* the first of the failures that it ends with, or NULL */
    const Sighting *before;        /* the one before those, or NULL */
    guint tries;                   /* the runs in which it ran, and was not reused */
    guint flakes;   /* those in which it failed, and also passed in that run or at that commit */
    guint flips;    /* how often it went from passing to failing, or back */
    double seconds; /* of its latest try */
    double usual_seconds; /* the median of its earlier passes; 0 unless it passes and has three */
} CellTrend;

GPtrArray *cell_histories_new(void);

/* Adds a CellHistory, as yet without sightings, for each cell that the file has ever had. */
void cell_histories_add_file(GPtrArray *histories, Database *database, const char *file);

/* Gives each up to `most` sightings from the runs, which they borrow. */
void cell_histories_fill(const GPtrArray *histories, Database *database, const GPtrArray *runs,
                         guint most);

CellTrend cell_history_trend(const CellHistory *history);

/* The first line of a failure, and the id of its known cause; both interned, or NULL. */
typedef struct {
    const char *line, *known;
    int64_t pattern; /* equal for two lines with one cause */
} StoredHeadline;

StoredHeadline stored_headline(Database *database, guint32 id);

static inline const Sighting *sighting_at(const CellHistory *history, guint index) {
    return &g_array_index(history->sightings, Sighting, index);
}
