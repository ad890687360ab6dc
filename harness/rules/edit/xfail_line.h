/* Writes xfail rules. Each result is a line without its end, for the caller to free. */
#pragma once

#include "rules/edit/xfail_minimize.h"
#include "rules/pattern.h"
#include "verdict/expectation.h"

/* Starts the reason of a rule that `rules update` wrote, and may therefore write anew. */
#define SEEN_MARK "seen:"

static inline bool rule_is_from_update(const Rule *rule) {
    return g_str_has_prefix(rule->reason, SEEN_MARK);
}

/* A rule with the expectation's verdicts, match and phase; its reason is the cause that was seen.
 * One that stands in for `origin` keeps its date and reason, and its conditions on Paddle and the
 * platform. */
char *xfail_line_new(const char *path, const XfailTarget *target, const Expectation *expected,
                     const Rule *origin);

/* The pattern's rule for just this file. The target's values replace those of the same keys. */
char *xfail_line_copy(const Pattern *pattern, const char *path, const XfailTarget *target);
