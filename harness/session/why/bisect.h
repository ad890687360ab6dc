/* Finds the two neighbouring releases between which a case changes, trying as few as it can. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    TRIAL_GOOD,
    TRIAL_BAD,
    TRIAL_UNDECIDED, /* the case does not run there, so a neighbour must stand in */
    TRIAL_STOP,      /* it is flaky, or an error came up */
} TrialResult;

typedef struct {
    guint count;
    TrialResult (*try_release)(guint index, void *data);
    bool (*is_ready)(guint index, void *data); /* it needs no install */
    void *data;
} Bisection;

/* Releases in between are undecided. `from` is TRIAL_UNDECIDED if fewer than two were decided, and
 * TRIAL_STOP if `before` stopped the search. If both results are equal, these are the two ends. */
typedef struct {
    guint before, after;
    TrialResult from, to;
} Boundary;

Boundary bisect(const Bisection *bisection);
