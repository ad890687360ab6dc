/* What the cases of one file have handed to irmatrix.same, kept until all its columns have ended.
 */
#pragma once

#include "plan/resolve_cases.h"

typedef struct Samples Samples;

/* The values of a case that passed in one column. */
typedef struct {
    Cell *cell;
    PlannedCell *planned;
    GPtrArray *values;

    /* Once compared: the cell that it was held against, and how they differ, or NULL. */
    Cell *reference;
    char *difference;
} Sample;

Samples *samples_new(void);
void samples_free(Samples *samples);

/* For every case that passes; `values` may be NULL. A cell's later values replace its earlier ones.
 */
void samples_add(Samples *samples, Cell *cell, const PlannedCell *planned, GPtrArray *values);

/* The array of Sample, borrowed. */
const GPtrArray *samples_compare(Samples *samples, const Results *results);
