/* Parameter files: tensors back to back, without names. Only headers are held in memory. */
#pragma once

#include "base/files.h"
#include "model/tensor.h"

#include <stdio.h>

/* Appends a Tensor with an empty name for each record in the `size` bytes of `file`. */
bool params_parse(FILE *file, uint64_t size, GPtrArray *tensors, GError **error);

/* The same for a path, which the tensors then remember. */
bool params_scan(const char *path, GPtrArray *tensors, GError **error);
