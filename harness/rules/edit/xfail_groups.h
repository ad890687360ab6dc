/* Groups the failures that no rule will cover by the rule that each needs. */
#pragma once

#include "rules/edit/file_xfails.h"
#include "verdict/expectation.h"

/* Cells that can share rules. */
typedef struct {
    Expectation expected; /* its verdicts, match and phase */
    const Rule *origin;   /* the outdated rule whose place the new ones take, or NULL */
    GPtrArray *cells;
    GPtrArray *causes; /* a line for each cell */
} XfailGroup;

/* An array of XfailGroup, for when the set `outdated` of Pattern has been removed. */
GPtrArray *xfail_groups(const FileXfails *file, GHashTable *outdated);
