/* What a run's record shows, whichever rules it ran under. */
#pragma once

#include "rules/condition.h"
#include "store/results.h"

const char *findings_platform(const Results *results);
ConditionContext findings_facts(const Results *results, Column column);

/* Whether the case itself succeeded, so that an xfail rule would make it red. */
bool findings_passed(const Cell *cell);

/* The verdicts that a rule must excuse for the cell to be green; 0 if it needs no rule. */
unsigned findings_need(const Cell *cell);

/* Whether a decorator, which no rule can undo, expects the cell to fail. */
bool findings_marked(const Cell *cell);
