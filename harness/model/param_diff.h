/* The differences between two models' parameters, read a piece at a time. */
#pragma once

#include "compare/numbers.h"
#include "model/model.h"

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

/* A Difference for each parameter of either model. They point into the models. */
GPtrArray *models_compare(const Model *left, const Model *right, Tolerance tolerance,
                          GError **error);

/* A table from each Tensor that has a partner, in either array, to that partner. */
GHashTable *pair_by_name(const GPtrArray *left, const GPtrArray *right);
