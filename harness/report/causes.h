/* Failures grouped by their cause, so that many cells with one error read as one problem. */
#pragma once

#include "store/matrix.h"

typedef struct {
    guint index; /* in the list */
    const Cell *first;
    char *text;  /* of the first cell */
    bool varies; /* other cells have other numbers, addresses or paths in theirs */
    guint cells;
    guint red; /* fewer than `cells` if a baseline knows some */
} Cause;

typedef struct {
    GPtrArray *list;     /* of Cause, the one with most red cells first */
    GHashTable *by_cell; /* Cell -> Cause, for each cell that failed */
} Causes;

Causes *causes_new(const Results *results, const Matrix *matrix);
void causes_free(Causes *causes);
