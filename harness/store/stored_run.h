/* One run in the history. */
#pragma once

#include "store/latest.h"

typedef struct {
    int64_t id, cells;
    RunInfo info; /* what the history needs of it */
    bool complete;
    int exit_status;
    double seconds;
    guint counts[VERDICT_COUNT];
    json_t *progress; /* latest_progress, as this run left it */
} StoredRun;

/* An array of StoredRun, the oldest first. */
GPtrArray *stored_runs_load(Database *database);

RunInfo stored_run_info(const Results *results);

/* An object with the count of each verdict that the run has. */
json_t *stored_run_counts_json(const guint *counts);

typedef struct {
    CellIds *ids;
    const Latest *earlier;
    GArray *entries; /* gets the run's */
} RunCells;

/* Returns its id. */
int64_t stored_run_insert(Database *database, const Results *results, const RunInfo *info,
                          const RunCells *cells);
