/* The differences between the tensors of two models or checkpoints, read a piece at a time. */
#pragma once

#include "compare/numbers.h"
#include "model/tensor.h"

typedef enum {
    PARAM_NONE,
    PARAM_WITHIN_TOLERANCE,
    PARAM_VALUES,
    PARAM_DTYPE,
    PARAM_SHAPE,
    PARAM_ONLY_LEFT,
    PARAM_ONLY_RIGHT,
    PARAM_COUNT,
} ParamChange;

typedef struct {
    const Tensor *left, *right; /* one may be NULL */
    ParamChange change;
    Difference values; /* when the shapes agree; the right one is the reference */
} ParamDifference;

/* A ParamDifference for each stored tensor of either side. They point into the arrays. */
GPtrArray *tensors_compare(const GPtrArray *left, const GPtrArray *right, Tolerance tolerance,
                           GError **error);

/* A table from each Tensor that has a partner, in either array, to that partner. */
GHashTable *pair_by_name(const GPtrArray *left, const GPtrArray *right);
