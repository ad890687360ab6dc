/* One file's cells in a run's record. */
#pragma once

#include "record/results.h"
#include "rules/condition.h"

enum { KEY_COUNT = KEY_PADDLE + 1 };

typedef struct {
    const Results *results;
    const char *path;
    GPtrArray *cells;           /* of Cell, borrowed, in reading order */
    GArray *columns;            /* of Column */
    GPtrArray *seen[KEY_COUNT]; /* the values that its columns have, by ConditionKey */
    bool whole;                 /* no selection left any of its cases out */
} FileResults;

/* An array of FileResults, sorted by path. */
GPtrArray *file_results_of(const Results *results);

/* What a rule's conditions were asked about in that column. */
ConditionContext file_results_context(const FileResults *file, Column column);

/* The column's value for the key, as a condition would name it; NULL if it has none. */
const char *column_value(Column column, ConditionKey key);

/* Whether it is three plain numbers, and not a source build's 0.0.0. */
bool version_is_release(const char *version);
