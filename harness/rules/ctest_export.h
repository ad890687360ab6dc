/* The disabled tests as a pattern for `ctest -E`. */
#pragma once

#include "rules/rules.h"
#include "rules/test_index.h"

/* Facts other than the platform may be NULL. `notes` gets a string for each disable rule that the
 * pattern cannot express. The caller frees the pattern. */
char *export_ctest(const Rules *rules, const TestIndex *tests, const ConditionContext *context,
                   GPtrArray *notes, GError **error);
