/* What a case's decorators say. */
#pragma once

#include "plan/collection.h"
#include "rules/rules.h"

typedef struct {
    const char *where; /* FILE:LINE, interned; NULL if no decorator applies */
    const char *reason;
    unsigned excuses;
} Mark;

typedef struct {
    Mark other_modes; /* a modes decorator that leaves the column out */
    Mark disable;
    Mark xfail;
} Marks;

/* The case's to-static modes as interned names; empty if it does not ask for that axis. */
GPtrArray *marks_to_static(const CollectedCase *collected, GError **error);

bool marks_decide(const CollectedCase *collected, const Rules *rules,
                  const ConditionContext *context, Marks *marks, GError **error);
