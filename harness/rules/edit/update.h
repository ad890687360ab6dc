/* Makes the xfail rules say what a run found. */
#pragma once

#include "record/results.h"
#include "rules/edit/edits.h"
#include "rules/test_index.h"

typedef struct {
    int added, removed; /* rules */
} RuleCounts;

/* New rules go to the end of the rule file `target`, and what is left of a rule that is now too
 * wide takes its place. */
bool update_rules(const Rules *rules, const TestIndex *tests, const Results *results,
                  const char *target, Edits *edits, RuleCounts *counts, GError **error);

/* The cells that would be red if the run went the same way under these rules, borrowed. */
GPtrArray *update_still_red(const Rules *rules, const Results *results);
