/* One run in the history. */
#pragma once

#include "store/latest.h"

typedef struct {
    int64_t id, cells;
    json_t *header;   /* what the history needs of the record's first and last lines */
    json_t *progress; /* migration_progress of the latest verdicts, as this run left them */
} StoredRun;

/* An array of StoredRun, the oldest first. */
GPtrArray *stored_runs_load(Database *database);

json_t *stored_run_header(const Results *results);

typedef struct {
    CellIds *ids;
    const Latest *earlier;
    GArray *entries; /* gets the run's */
} RunCells;

/* Returns its id. */
int64_t stored_run_insert(Database *database, const Results *results, const json_t *header,
                          const RunCells *cells);
