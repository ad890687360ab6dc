/* The protobuf message of a legacy graph. */
#pragma once

#include "model/graph.h"

#include <program.pb-c.h>

/* The ops of all blocks, as Pb__Op. The caller frees the array. */
GPtrArray *legacy_ops(const Graph *graph);

/* Each gives NULL if there is none. */
Pb__Attribute *legacy_attribute(const Pb__Op *op, const char *name);
Pb__OpVersion *legacy_op_version(const Graph *graph, const char *op_type);

/* The variable in the first of these slots, or "". */
const char *legacy_first_variable(Pb__Slot *const *slots, size_t count);

/* The graph as the bytes of a file. */
GBytes *legacy_serialize(const Graph *graph);
