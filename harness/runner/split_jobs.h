/* Turns a file whose cases have just been listed into jobs. */
#pragma once

#include "runner/active_job.h"

typedef struct {
    const GPtrArray *cases;         /* of CollectedCase */
    bool imported;                  /* or they were only read from the source */
    const char *unsupported_reason; /* why Paddle cannot run any of them, or NULL */
    bool process_each; /* every case needs a process of its own, and the lister runs none */
    bool may_be_empty; /* as a module in which pytest only looks for doctests */
} FileListing;

/* Records the cells that do not run, and queues the rest in groups that share a process. The
 * listing job keeps one group as its own cells if it can. */
void split_jobs(ActiveJob *active, FileListing listing);
