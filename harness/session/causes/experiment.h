/* Finds a silent change by running a failed case again with Paddle's changes undone. */
#pragma once

#include "session/session.h"

/* Only the driver reads the `shims`. If the case passes with them, this finds the fewest calls that
 * need one, and makes them the cell's findings. `version` is that of the cell's Paddle. A cell
 * whose values differ comes with the `reference` that they differ from. */
void experiment_find_cause(Session *session, json_t *shims, const char *version, Cell *cell,
                           const Cell *reference);
