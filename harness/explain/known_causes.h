/* Gives the failures of a run their causes and cures. No verdict changes. */
#pragma once

#include "runner/runner.h"

typedef struct {
    const Plan *plan;
    Results *results;
    Record *record; /* gets the cells again; or NULL */

    /* With a runner, expected failures are explained too, and a case that passes on another Paddle
     * is run again in experiments. */
    Runner *runner;
    const json_t *suspects; /* from source_scan, for the changes that they can undo; or NULL */
} CauseSearch;

/* False only if the record cannot be written or the runner fails. */
bool known_causes_find(const CauseSearch *search, GError **error);
