/* Compares the values that one case handed to irmatrix.same in two columns. */
#pragma once

#include "base/json.h"

typedef struct {
    json_t *description; /* the driver's message: name, tolerances and parts */
    char *path;          /* the parts' numbers, back to back; removed with the value */
} Value;

/* An empty array that owns its Values. */
GPtrArray *same_values(void);

/* Takes a reference to the description, and the file. */
void same_add(GPtrArray *values, json_t *description, const char *path);

/* A line for each value that differs, naming the columns; NULL if all agree. Caller frees it. */
char *same_compare(const GPtrArray *reference, const char *reference_column, const GPtrArray *other,
                   const char *other_column);
