/* A named tensor: as a graph declares it, or as a parameter file stores it. */
#pragma once

#include "model/bounds.h"
#include "model/format.h"

#include <stdint.h>

/* Some of a file's bytes. */
typedef struct {
    uint64_t offset, length;
    bool is_text; /* UTF-8, with a character for each byte */
} FileSpan;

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
    GArray *spans; /* of FileSpan, in place of the offset; or NULL */
    char *held;    /* the elements themselves, in place of the file; or NULL */
    bool is_big_endian, is_by_column;

    /* A checkpoint's entry is named by its key. */
    bool is_entry;
    bool is_plain;  /* it is a number or a list of numbers, and no array */
    char *variable; /* Paddle's own name for it, or NULL */
    char *text;     /* describes an entry that is no number, and so has no dtype */
} Tensor;

/* An array that owns its Tensors. */
GPtrArray *tensors_new(void);

/* Appends a tensor that has only a name. */
Tensor *tensors_add(GPtrArray *tensors, const char *name);

/* The same for a reader, which fails past MAX_TENSORS. */
Tensor *tensors_add_within_limit(GPtrArray *tensors, const char *name, GError **error);

/* Sets `bytes` from the dtype and the shape. False if the shape is absurd. */
bool tensor_measure(Tensor *tensor);

static inline uint64_t tensor_count(const Tensor *tensor) {
    return tensor->dtype ? tensor->bytes / tensor->dtype->size : 0;
}

uint64_t tensors_bytes(const GPtrArray *tensors);

bool tensor_set_dims(Tensor *tensor, const int64_t *dims, size_t rank, GError **error);
bool tensor_same_shape(const Tensor *a, const Tensor *b);

/* As in "float32 [-1, 3]", or an entry's text. The caller frees it. */
char *tensor_type_text(const Tensor *tensor);
