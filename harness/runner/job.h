/* The work of one process. */
#pragma once

#include "plan/resolve_cases.h"

typedef struct {
    ProcessSpec *spec;
    GPtrArray *cases; /* of PlannedCell; NULL until the file has been listed */
    int rank;         /* its task's place in the run's order */
    int round;        /* of --repeat, from 0 */
    int retry;        /* how many tries of these cases came before */
    int false_starts; /* times that its reaper died before it began */
    GPtrArray
        *judged_groups; /* classes whose teardown an earlier try judged with all their cases */

    /* While it runs: `spec` with the values of a resource rule, and those values. */
    ProcessSpec *effective_spec;
    GPtrArray *held;
} Job;

/* Takes a reference to the spec. */
Job *job_new(ProcessSpec *spec, int rank, int round);

/* More of the same file and round, with no cases yet. */
Job *job_following(const Job *job, ProcessSpec *spec);
void job_free(Job *job);
