/* The work of one process. */
#pragma once

#include "plan/resolve_cases.h"

typedef struct Replay Replay;

/* For runner/value_check.h and runner/call_check.h. */
typedef struct {
    bool is_rerun; /* the job's results go to the check, and are no tries */
    bool is_traced;
    bool is_nudged; /* the parameters are moved a little before they are trained */
    int run;        /* among the reruns that are alike, from 0 */
    Replay *replay; /* if set, it runs no case, and replays calls instead; borrowed */
} CheckRun;

typedef struct {
    ProcessSpec *spec;
    GPtrArray *cells;        /* of PlannedCell; NULL until the file has been listed */
    GPtrArray *failing_rows; /* of PlannedCell: see resolve_failing_rows; or NULL */
    int rank;                /* its task's place in the run's order */
    int round;               /* of --repeat, from 0 */
    int false_starts;        /* times that its reaper died before it began */

    guint serial; /* no other job has it */
    CheckRun check;

    int retry; /* how many tries came before */
    /* For a retry: what runs again only so that the failed cases meet the state that they met
     * before. Cells and the interned names of classes; their results do not count. */
    GHashTable *replayed;

    /* While it runs: `spec` with the values of a resource rule, and those values. */
    ProcessSpec *effective_spec;
    GPtrArray *held;
} Job;

/* Takes a reference to the spec. */
Job *job_new(ProcessSpec *spec, int rank, int round);

/* More of the same file, round and try, with no cells yet. */
Job *job_following(const Job *job, ProcessSpec *spec);
void job_free(Job *job);

static inline bool job_replays(const Job *job, const void *cell_or_class) {
    return job->replayed && g_hash_table_contains(job->replayed, cell_or_class);
}
