/* What happened in one try at one cell. Once it has been recorded, nothing alters it. */
#pragma once

#include "verdict/verdict.h"

#include <glib.h>

/* The history stores these numbers. */
typedef enum {
    PHASE_UNKNOWN,
    PHASE_IMPORT,
    PHASE_SETUP,
    PHASE_CASE,
    PHASE_TEARDOWN,
    PHASE_EXIT,
} Phase;

/* From PHASE_IMPORT on, ending with NULL. */
extern const char *const PHASE_NAMES[];

/* NULL for PHASE_UNKNOWN, and the reverse. */
const char *phase_name(Phase phase);
Phase phase_named(const char *name);

typedef struct {
    const char *file; /* interned; absolute, unless the code came from no file */
    int line;
} Frame;

typedef struct {
    Verdict verdict; /* raw: never xfail, xpass or flaky */
    Phase phase;
    const char *message;    /* the first cause, then any traceback; or why it did not run */
    char **causes;          /* a line for each failure, as of subtests; NULL if it did not fail */
    const char *exception;  /* the type of the first failure; interned, or NULL */
    GArray *frames;         /* of Frame, for the first failure, the innermost last; or NULL */
    const char *answer;     /* interned JSON from a model's case, for its command; or NULL */
    const char *facts;      /* JSON that only the explainer reads; or NULL */
    const char *reach;      /* in an upgrade, JSON on how far the case got; or NULL */
    const char *blocked_by; /* interned: the file that it comes after, and that did not pass */
    const char *mark;       /* the reason, if unittest or pytest had it marked to fail; or NULL */
    GPtrArray *values;      /* of Value, from irmatrix.same; or NULL */
    GPtrArray *value_log;   /* with --compare-values, the Values log, written and calls */
    bool left_mode;

    int round;    /* of --repeat, from 0 */
    bool retry;   /* it follows a failure in the same round */
    double start; /* seconds since 1970; 0 if it never started */
    double seconds;
    const char *log; /* relative to the output folder; NULL if nothing was printed */
} Observation;

/* A copy that borrows nothing, and leaves out the values, which can be large. */
const Observation *observation_keep(const Observation *observation);
void observation_free(const Observation *observation);
