/* Finds a silent change by running a failed case again with Paddle's changes undone. */
#pragma once

#include "session/session.h"

/* `shims` is an array of {patch, old, when, id, summary, cure}. If the case passes with them, this
 * finds the fewest lines that need one, and gives the cell the first as its site and cause. A cell
 * whose values differ comes with the `reference` that they differ from. */
void experiment_find_cause(Session *session, json_t *shims, Cell *cell, const Cell *reference);
