/* Compares what one case handed to irmatrix.same in its columns, in one round. */
#pragma once

#include "compare/watched_values.h"
#include <glib.h>
#include <stdbool.h>

typedef enum {
    VALUES_NONE,         /* the case handed nothing over */
    VALUES_NOT_COMPARED, /* it passed in no other column */
    VALUES_UNCONFIRMED,  /* it was held only against columns that are expected to fail */
    VALUES_AGREE,
    VALUES_DIFFER,
} ValuesState;

typedef struct {
    ValuesState state;
    char **names;          /* of the values */
    char **differences;    /* with VALUES_DIFFER, a line for each value that does */
    WatchedResult watched; /* what --compare-values found */
} ValueComparison;

/* Takes over the result. A difference in it counts like one of irmatrix.same. */
void value_comparison_add_watched(ValueComparison *comparison, WatchedResult watched);

void value_comparison_clear(ValueComparison *comparison);

/* A column in which the case passed. */
typedef struct {
    const char *column;
    const GPtrArray *values; /* of Value; NULL if it handed nothing over */
    bool expected_to_fail;

    /* Set by samples_compare. */
    ValueComparison comparison;
    bool in_mismatch; /* it differs, or another column differs from it */
} Sample;

/* Holds each sample against one of them, the reference. Give them in the columns' order. */
void samples_compare(Sample *samples, size_t count);
