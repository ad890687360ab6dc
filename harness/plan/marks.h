/* What a case's decorators say. */
#pragma once

#include "plan/matches.h"

/* An expectation that no decorator has set has SOURCE_NONE. */
typedef struct {
    Expectation other_modes; /* a modes decorator that leaves the column out */
    Expectation disable;
    GArray *xfails; /* of Expectation, or NULL */
} Marks;

void marks_clear(Marks *marks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Marks, marks_clear)

/* The case's to-static modes as interned names; empty if it does not ask for that axis. */
GPtrArray *marks_to_static(const CollectedCase *collected, const Plan *plan, GError **error);

/* Fills in marks that start as zeros. */
bool marks_decide(const CollectedCase *collected, const Plan *plan, const ConditionContext *context,
                  Marks *marks, GError **error);

/* Warns of each label in its decorators that no interpreter has. */
void marks_check_labels(const CollectedCase *collected, const Plan *plan, Matches *matches);
