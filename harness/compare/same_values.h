/* Compares two sets of values that the driver hands over. driver/PROTOCOL.md has their form. */
#pragma once

#include "base/json.h"

typedef struct {
    json_t *description; /* the driver's message: name, tolerances and parts */
    char *path;          /* the parts' numbers, back to back; removed with the value */
} Value;

/* An empty array that owns its Values. */
GPtrArray *values_new(void);

/* Takes a reference to the description, and the file. */
void values_add(GPtrArray *values, json_t *description, const char *path);

const char *value_name(const Value *value);

/* NULL if there is none. */
const Value *values_find(const GPtrArray *values, const char *name);

/* A line for each value that differs, or that only one side has. Either side may be NULL. The
 * labels name the sides in those lines. */
GPtrArray *values_compare(const GPtrArray *reference, const char *reference_label,
                          const GPtrArray *other, const char *other_label);
