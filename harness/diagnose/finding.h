/* Why a cell is red in one column. */
#pragma once

#include "diagnose/trial.h"

typedef enum { FOUND_GREEN, FOUND_RED, FOUND_FLAKY, FOUND_POLLUTED, FOUND_NEEDY } FindingKind;

typedef struct {
    FindingKind kind;
    int runs, red_runs;
    bool only_with_others; /* flaky: it never failed alone */
    GPtrArray *culprits;   /* polluted, needy: the fewest neighbours that make the difference */
} Finding;

/* `runs` is how often to look for a flake; slow cases get fewer. */
Finding finding_make(Subject *subject, int runs);
