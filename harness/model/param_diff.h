/* The differences between two models' parameters, read a piece at a time. */
#pragma once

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

/* As in NumPy: |left - right| <= absolute + relative * |right|. */
typedef struct {
    double absolute, relative;
} Tolerance;

typedef struct {
    const Tensor *left, *right; /* one may be NULL */
    ParamChange change;
    /* When the shapes agree. NaN equals NaN, and is infinitely far from any number. */
    double largest;
    uint64_t largest_at; /* a flat index */
    uint64_t differing;  /* elements beyond the tolerance */
} ParamDifference;

/* A Difference for each parameter of either model. They point into the models. */
GPtrArray *models_compare(const Model *left, const Model *right, Tolerance tolerance,
                          GError **error);
