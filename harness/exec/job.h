/* The work of one process. */
#pragma once

#include "plan/placement.h"

typedef struct {
    Setup *setup;
    GPtrArray *cases; /* of Case; NULL until the file has been listed */
    int rank;         /* its task's place in the run's order */
    int round;        /* of --repeat, from 0 */
    int retry;        /* how many tries of these cases came before */
    int false_starts; /* times that its keeper died before it began */
    GPtrArray
        *judged_groups; /* classes whose teardown an earlier try judged with all their cases */

    /* While it runs: `setup` with the values of a resource rule, and those values. */
    Setup *granted;
    GPtrArray *held;
} Job;

/* Takes a reference to the setup. */
Job *job_new(Setup *setup, int rank, int round);

/* More of the same file and round, with no cases yet. */
Job *job_following(const Job *job, Setup *setup);
void job_free(Job *job);
