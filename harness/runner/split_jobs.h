/* Turns a file whose cases have just been listed into jobs. */
#pragma once

#include "runner/active_job.h"

/* Takes the file's listing: settles the cells that do not run, and queues the rest as jobs. With
 * `keep_first`, one unit of isolation becomes this job's own cases. With a `refusal`, none runs. */
void split_jobs(ActiveJob *active, const GPtrArray *collection, bool keep_first,
                const char *unsupported_reason);
