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

enum { SHOWN_ELEMENTS = 8 };

/* A few elements of one column's value. */
typedef struct {
    const char *column;
    const Dtype *dtype;
    const char *shape;
    bool is_summary;
    Elements elements; /* from the first that is shown */
    size_t first, length;
} ShownSide;

/* One of the "sides" of the key below. */
json_t *shown_side_json(ShownSide side);

/* The cell's key "difference": see docs/results.md. */
json_t *pair_to_json(const ValuePair *pair, ColumnNames names);

/* [step, reference, other] for the single numbers of the pair's stream, or NULL if it has few. */
json_t *pair_series(const GPtrArray *pairs, const ValuePair *pair);
