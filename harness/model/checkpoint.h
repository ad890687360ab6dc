/* A file of named tensors without a graph: what paddle.save, numpy.save or numpy.savez wrote. */
#pragma once

#include "model/tensor.h"

/* The name of an array that is all that its file holds. */
#define WHOLE_FILE_NAME "(value)"

typedef struct {
    char *path;
    const char *format; /* "pickle", "binary", "safetensors", "npy" or "npz" */
    GPtrArray *entries; /* of Tensor, in the file's order, each with a name of its own */
} Checkpoint;

/* Whether the path is a file to open as a checkpoint, and not as a model with a graph. */
bool checkpoint_is_at(const char *path);

Checkpoint *checkpoint_open(const char *path, GError **error);
void checkpoint_free(Checkpoint *checkpoint);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Checkpoint, checkpoint_free)
