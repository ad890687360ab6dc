/* Describes two values that differ, for messages and for the page. */
#pragma once

#include "base/json.h"
#include "compare/value_pairs.h"

/* The names of two columns. */
typedef struct {
    const char *reference, *other;
} ColumnNames;

/* How they differ, in one line without the columns' values. The caller frees it. */
char *pair_text(const ValuePair *pair, ColumnNames names);

/* A line for each side, with its dtype, shape and a few elements. The caller frees it. */
char *pair_sides_text(const ValuePair *pair, ColumnNames names);

/* The cell's key "difference": see docs/results.md. */
json_t *pair_to_json(const ValuePair *pair, ColumnNames names);

/* [step, reference, other] for the single numbers of the pair's stream, or NULL if it has few. */
json_t *pair_series(const GPtrArray *pairs, const ValuePair *pair);
