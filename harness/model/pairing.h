/* Which parameter of one model is which of another, though Paddle may have renamed them. */
#pragma once

#include "model/tensor.h"

/* A table from each Tensor that has a partner, in either array, to that partner. */
GHashTable *pair_by_name(const GPtrArray *left, const GPtrArray *right);
