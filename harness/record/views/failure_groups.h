/* Failures grouped by their headline, so that many cells with one error read as one problem. */
#pragma once

#include "record/views/matrix.h"

typedef struct {
    guint index; /* in the list */
    const Cell *first;
    char *text;  /* of the first cell */
    bool varies; /* other cells have other numbers, addresses or paths in theirs */
    guint cells;
    guint red; /* fewer than `cells` if a baseline knows some */
} FailureGroup;

typedef struct {
    GPtrArray *list;     /* of FailureGroup, the one with most red cells first */
    GHashTable *by_cell; /* Cell -> FailureGroup, for each cell that failed */
} FailureGroups;

FailureGroups *failure_groups_new(const Results *results, const Matrix *matrix);
void failure_groups_free(FailureGroups *groups);
