/* Files of arrays that start with a plain header. Each function appends a Tensor for each array in
 * the `size` bytes of `file`, and its messages are written to follow the file's name. */
#pragma once

#include "model/tensor.h"

#include <stdio.h>

bool npy_parse(FILE *file, uint64_t size, GPtrArray *tensors, GError **error);
bool npz_parse(FILE *file, uint64_t size, GPtrArray *tensors, GError **error);
bool safetensors_parse(FILE *file, uint64_t size, GPtrArray *tensors, GError **error);

/* The type that NumPy spells as in "f4", or NULL if its elements are no numbers. */
const Dtype *dtype_of_numpy_code(const char *code);
