/* The cases that pass on one Paddle and fail on another. Expectations are looked through. */
#pragma once

#include "record/results.h"

typedef struct {
    const Cell *cell; /* the failure on the new Paddle: a case's, or the row of its file or class */
    GPtrArray *cases; /* the cells of the old Paddle that passed, and that it stands in for */
} Break;

typedef struct {
    const char *from, *to; /* interned labels */
    GPtrArray *breaks;     /* of Break */
    GPtrArray *passed;     /* the cells that passed on the old Paddle, */
    GPtrArray *failed;     /* those that failed there already, */
    GPtrArray *untested;   /* and those that passed there, but are left out on the new, or partly */
} Breaks;

/* Between the two Paddles of an upgrade, or else the oldest and the newest. NULL if there is one.
 */
Breaks *breaks_new(const Results *results);
void breaks_free(Breaks *breaks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Breaks, breaks_free)

/* The exit status that the cells call for. In an upgrade, only the breaks are failures. */
int run_judge(const Results *results);

/* What the same Paddle did with the cell under legacy IR: VERDICT_PASS, a failure, or
 * VERDICT_NOTRUN if that is not known. */
Verdict results_under_legacy(const Results *results, const Cell *cell);

/* The cell that says what became of a legacy one under PIR, or NULL. */
const Cell *results_under_pir(const Results *results, const Cell *legacy);

/* Red, and not only because it was never started. */
bool results_has_failure(const Results *results, const Cell *cell);

bool cell_has_failed(const Cell *cell);
bool cell_has_passed(const Cell *cell);

/* How many cases the cells belong to. */
guint cells_count_cases(const GPtrArray *cells);
