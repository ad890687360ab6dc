#pragma once

#include "record/views/matrix.h"

/* Prints a line for each file, and under it the rows that are red or differ between columns. */
void terminal_matrix(const Results *results, const Matrix *matrix);
