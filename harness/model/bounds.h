/* How much the readers accept. docs/models.md states these. */
#pragma once

#include "base/error.h"

enum {
    MAX_GRAPH_BYTES = 512 << 20,
    MAX_INFO_BYTES = 32 << 20,
    MAX_TENSORS = 100000, /* parameters, inputs and outputs together */
    MAX_OP_TYPES = 10000,
    MAX_NAME_BYTES = 1024,
    MAX_RANK = 16,     /* Paddle's own limit is 9 */
    MAX_NESTING = 100, /* of PIR regions, and of a checkpoint's containers */
    MAX_PICKLE_MEMORY = 256 << 20,
};

/* The bytes that parsing a graph of `size` bytes may allocate. Both parsers can be made to
 * allocate far more than they read, so they are stopped at this. */
size_t parse_budget(size_t size);

/* The same for the objects of a pickle, whose arrays stay in the file. */
size_t pickle_budget(size_t size);

/* Reports that the budget ran out. Returns NULL. */
void *fail_over_budget(GError **error, size_t size);
