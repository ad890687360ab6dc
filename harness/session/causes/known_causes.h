/* Gives the failures of a run their causes and cures. No verdict changes. */
#pragma once

#include "runner/runner.h"

typedef struct {
    const Plan *plan;
    Results *results;
    Record *record; /* gets the cells again; or NULL */

    Runner *runner; /* for experiments */
    /* Expected failures are explained too, and experiments are made not only on values that differ,
     * but on any case that passes on another Paddle. */
    bool is_thorough;
    const json_t *suspects; /* from source_scan, for the changes that they can undo; or NULL */
} CauseSearch;

/* False only if the record cannot be written or the runner fails. */
bool known_causes_find(const CauseSearch *search, GError **error);

/* The cases of `irmatrix model` find their own cause and difference, and put them in their facts.
 */
void known_causes_take_own(Cell *cell, const char *facts);
