/* irmatrix.run_in: a function that a case has called in another column. It runs in the caller's job
 * slot and within the caller's time limit. */
#pragma once

#include "exec/channel.h"
#include "exec/session.h"

typedef struct Errand Errand;

/* Starts it and answers the caller when it ends. NULL if it could not start, which is answered too.
 */
Errand *errand_start(Session *session, Channel *caller, const json_t *message);

/* Gives up one that is still running: its keeper then ends it. */
void errand_free(Errand *errand);
