/* A named tensor: as a graph declares it, or as a parameter file stores it. */
#pragma once

#include "model/bounds.h"
#include "model/format.h"

#include <stdint.h>

typedef struct {
    char *name;
    const Dtype *dtype; /* NULL if it is no dense tensor of a known type */
    size_t rank;
    int64_t dims[MAX_RANK]; /* negative where the size is left open */
    int column;             /* its place among the inputs or outputs */
    char *structured_name;  /* as in the layer's state dict; a GRefString, or NULL */

    /* Where a stored tensor's elements are. The path is a GRefString. */
    char *path;
    uint64_t offset, bytes;
} Tensor;

/* An array that owns its Tensors. */
GPtrArray *tensors_new(void);

/* Appends a tensor that has only a name. */
Tensor *tensors_add(GPtrArray *tensors, const char *name);

bool tensor_set_dims(Tensor *tensor, const int64_t *dims, size_t rank, GError **error);
bool tensor_same_shape(const Tensor *a, const Tensor *b);

/* As in "float32 [-1, 3]". The caller frees it. */
char *tensor_type_text(const Tensor *tensor);
