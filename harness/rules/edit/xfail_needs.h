/* What a recorded cell asks of the xfail rules, whichever rules it ran under. */
#pragma once

#include "record/cell.h"
#include "rules/pattern.h"

/* One way in which a cell failed. */
typedef struct {
    Verdict verdict;
    Phase phase;
    /* NULL if the run says only that its rule still stands: an older release wrote the record, or
     * the rule may be about values that were not compared. */
    char *cause;
} Failure;

/* An array of Failure that only a rule can make green; NULL if there is none. */
GPtrArray *cell_failures(const Cell *cell);

/* Whether the case itself succeeded, so that an xfail rule would make it red. */
bool cell_refutes_xfail(const Cell *cell);

/* Whether it is red because of a decorator, which no rule can undo. */
bool cell_has_stale_decorator(const Cell *cell);

bool pattern_covers(const Pattern *xfail, const Failure *failure);

/* Whether the xfail patterns that hold for a cell, in their order, make this failure expected. */
bool patterns_cover(const GPtrArray *xfails, const Failure *failure);
bool patterns_cover_all(const GPtrArray *xfails, const GPtrArray *failures);
