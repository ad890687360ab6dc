/* Which failures are tried again. */
#pragma once

#include "verdict/verdict.h"

typedef struct {
    int retries;   /* for each cell and round */
    int max_cells; /* in one run; more failures than that are no flakes */
    int cells;     /* that have asked for a first retry so far */
} RetryPolicy;

typedef enum {
    RETRY_NO,
    RETRY_YES,
    RETRY_LIMIT_REACHED, /* no; given once, for the first cell past max_cells */
} RetryDecision;

/* For a try with this verdict, which `earlier` tries of the cell came before in its round. */
RetryDecision retry_decide(RetryPolicy *policy, Verdict verdict, int earlier);
