/* What paddle.save pickles: arrays and Python's own values, in containers of any depth. */
#pragma once

#include "model/tensor.h"

#include <stdio.h>

/* Appends a Tensor for each value in the `size` bytes of `file`. Its name is the way to it, as in
 * "model/fc.weight" or "losses[2]". The messages are written to follow the file's name. */
bool pickled_state_parse(FILE *file, uint64_t size, GPtrArray *tensors, GError **error);
