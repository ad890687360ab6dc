#include "rules/policy.h"

#include "base/array.h"
#include "base/text.h"

static bool applies(const Pattern *pattern, const char *name) {
    Action action = pattern->rule->action;
    if (name)
        return pattern_matches_case(pattern, name);
    return !pattern->case_glob || action == ACTION_SERIAL || action == ACTION_PARALLEL;
}

Policy policy_decide(const GPtrArray *patterns, const ConditionContext *context, const char *name) {
    Policy policy = {0};
    EACH (Pattern, pattern, patterns)
        if (applies(pattern, name) && conditions_hold(pattern->rule->conditions, context))
            policy.by[pattern->rule->action] = pattern;
    if (policy.by[ACTION_SERIAL])
        policy.by[ACTION_PARALLEL] = NULL;
    return policy;
}

GPtrArray *policy_gather(const GPtrArray *patterns, const ConditionContext *context,
                         Action action) {
    GPtrArray *rules = g_ptr_array_new();
    EACH (Pattern, pattern, patterns) {
        const Rule *rule = pattern->rule;
        if (rule->action == action && rule != array_at(rules, rules->len - 1) &&
            conditions_hold(rule->conditions, context))
            g_ptr_array_add(rules, (Rule *)rule);
    }
    return rules;
}

const char *policy_source(const Pattern *pattern) {
    const char *rule = location_name(pattern->rule->where);
    const char *entry = location_name(pattern->where);
    return rule == entry ? rule : text_interned("%s, entry at %s", rule, entry);
}

Expectation policy_expectation(const Pattern *pattern) {
    const Rule *rule = pattern->rule;
    return (Expectation){SOURCE_RULE,  policy_source(pattern),
                         rule->reason, rule->expected_verdicts,
                         rule->match,  rule->phase};
}

GArray *policy_xfails(const GPtrArray *patterns, const ConditionContext *context) {
    GArray *xfails = NULL;
    EACH (Pattern, pattern, patterns)
        if (pattern->rule->action == ACTION_XFAIL &&
            conditions_hold(pattern->rule->conditions, context))
            xfails_add(&xfails, policy_expectation(pattern));
    return xfails;
}

GlobIndex *patterns_by_case(const GPtrArray *patterns) {
    GlobIndex *index = glob_index_new();
    EACH (Pattern, pattern, patterns)
        glob_index_add(index, pattern->case_glob ? pattern->case_glob : "*", pattern);
    return index;
}
