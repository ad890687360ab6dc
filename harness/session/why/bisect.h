/* Finds the two neighbouring releases between which a case changes, trying as few as it can. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    RELEASE_GOOD,
    RELEASE_BAD,
    RELEASE_UNDECIDED, /* the case does not run there, so a neighbour must stand in */
    RELEASE_STOP,      /* it is flaky, or an error came up */
} ReleaseResult;

typedef struct {
    guint count;
    ReleaseResult (*try_release)(guint index, void *data);
    bool (*is_ready)(guint index, void *data); /* it needs no install */
    void *data;
} Bisection;

/* Releases in between are undecided. `from` is RELEASE_UNDECIDED if fewer than two were decided,
 * and RELEASE_STOP if `before` stopped the search. If both results are equal, these are the two
 * ends. */
typedef struct {
    guint before, after;
    ReleaseResult from, to;
} Boundary;

Boundary bisect(const Bisection *bisection);
