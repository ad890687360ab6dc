/* What the rules decide for a file or a case in one column. */
#pragma once

#include "base/glob_index.h"
#include "rules/pattern.h"
#include "verdict/expectation.h"

typedef struct {
    /* For each action, the last pattern that matched, or NULL. Parallel is NULL where serial is
     * set, since serial beats it. */
    const Pattern *by[ACTION_COUNT];
} Policy;

/* `patterns` come from rules_for_file. With a NULL `name` the file as a whole is asked about:
 * serial and parallel rules then count even if they name only some of its cases. */
Policy policy_decide(const GPtrArray *patterns, const ConditionContext *context, const char *name);

static inline const Rule *policy_rule(const Policy *policy, Action action) {
    return policy->by[action] ? policy->by[action]->rule : NULL;
}

/* For the actions that add up (env, path, preload): every rule that holds, once, in order. */
GPtrArray *policy_gather(const GPtrArray *patterns, const ConditionContext *context, Action action);

/* "FILE:LINE" of the rule, and of the entry if it is in a list. Interned. */
const char *policy_source(const Pattern *pattern);

/* What a disable or xfail pattern expects. It borrows from the rule. */
Expectation policy_expectation(const Pattern *pattern);

/* Of the patterns that match a case, the xfails that decide: an array of Expectation, or NULL. */
GArray *policy_xfails(const GPtrArray *patterns, const ConditionContext *context);

/* For a file with many cases and rules: glob_index_find then gives the patterns that match a case.
 */
GlobIndex *patterns_by_case(const GPtrArray *patterns);
