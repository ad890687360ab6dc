/* What a rule, a decorator or a framework's mark says should happen to a cell. */
#pragma once

#include "verdict/observation.h"

typedef enum { SOURCE_NONE, SOURCE_RULE, SOURCE_DECORATOR, SOURCE_MARK } ExpectationSource;

/* NULL for SOURCE_NONE, and the reverse. */
const char *expectation_source_name(ExpectationSource source);
ExpectationSource expectation_source_named(const char *name);

/* It borrows its strings. */
typedef struct {
    ExpectationSource source;
    const char *place; /* FILE:LINE, interned */
    const char *reason;

    /* For an xfail: the failures that it covers. */
    VerdictSet verdicts;
    const char *match; /* a glob over the cause's line, or NULL for any cause */
    Phase phase;       /* PHASE_UNKNOWN for any phase */
} Expectation;

/* All that is expected of one cell. */
typedef struct {
    Expectation disable; /* with SOURCE_NONE unless the cell is disabled */
    GArray *xfails;      /* of Expectation, the weightiest last; NULL if it is to pass */
    bool may_pass;       /* a pass is no xpass, as on a row that only a wide rule covers */
} Expectations;

/* Adds to an array of Expectation, which it makes if need be. The last xfail wins, except that
 * those with a match which follow one another are alternatives. */
void xfails_add(GArray **xfails, Expectation xfail);

bool expectation_covers(const Expectation *xfail, Verdict verdict, Phase phase, const char *cause);

/* The last of the xfails that covers this failure, or NULL. */
const Expectation *xfails_find(const GArray *xfails, Verdict verdict, Phase phase,
                               const char *cause);

/* Whether it could cover a mismatch of the value that irmatrix.same knows by this name. */
bool expectation_may_cover_mismatch(const Expectation *xfail, const char *name);

/* Whether its match fits a difference that --compare-values finds, by some of the fixed words. */
bool expectation_is_about_values(const Expectation *xfail);
