/* Cells arranged as rows and columns. */
#pragma once

#include "record/results.h"

typedef struct {
    const char *file;
    const char *name;
    GPtrArray *cells; /* of Cell, in column order; a row need not have every column */
    bool red;
    bool differs; /* its cells that ran do not all have one verdict; flaky counts as pass */
} Row;

typedef struct {
    GArray *columns; /* of Column, in reading order */
    GPtrArray *rows; /* of Row, by file and then by name */
} Matrix;

/* The matrix borrows the cells. */
Matrix *matrix_new(const Results *results);
void matrix_free(Matrix *matrix);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matrix, matrix_free)

/* Sorts an array of Cell into reading order. */
void cells_sort(GPtrArray *cells);
