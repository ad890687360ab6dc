/* Turns a file whose cases have just been listed into jobs. */
#pragma once

#include "exec/session.h"

/* Takes the file's listing: settles the cells that do not run, and queues the rest as jobs. With
 * `keep_first`, one unit of isolation becomes this job's own cases. With a `refusal`, none runs. */
void divide_file(Session *session, const GPtrArray *listing, bool keep_first, const char *refusal);
