/* Writes xfail rules. Each result is a line without its end, for the caller to free. */
#pragma once

#include "rules/edit/xfail_minimize.h"
#include "rules/pattern.h"

/* Starts the reason of a rule that `rules update` wrote, and may therefore write anew. */
#define SEEN_MARK "seen:"

/* A rule for the pick. One that stands in for `origin` keeps its date and reason, and its
 * conditions on Paddle and the platform. */
char *xfail_line_new(const Grid *grid, const Pick *pick, unsigned excuses, const Rule *origin);

/* The pattern's rule for just this file. Unless `values` is NULL, it replaces the key's. */
char *xfail_line_copy(const Pattern *pattern, const char *path, ConditionKey key,
                      const char *values);
