/* Gives the failures of a run their causes and cures. No verdict changes. */
#pragma once

#include "session/session.h"

typedef struct {
    Session *session; /* its record, if it has one, gets the cells again */
    Results *results;
    /* Expected failures are explained too, and experiments are made not only on values that differ,
     * but on any case that passes on another Paddle. */
    bool is_thorough;
    json_t *shims; /* those of a SourceScan, to try beside the catalogue's; or NULL */
} CauseSearch;

void known_causes_find(const CauseSearch *search);
