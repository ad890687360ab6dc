/* irmatrix.run_in: a function that a case has called in another column. It runs in the caller's job
 * slot and within the caller's time limit. */
#pragma once

#include "runner/active_job.h"
#include "runner/process/channel.h"

typedef struct RunIn RunIn;

/* Starts it and answers the caller when it ends. NULL if it could not start, which is answered too.
 */
RunIn *run_in_start(ActiveJob *active, Channel *caller, const json_t *message);

/* Gives up one that is still running: its reaper then ends it. */
void run_in_free(RunIn *call);
