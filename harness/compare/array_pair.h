/* Compares two arrays that lie in files, for the replay. */
#pragma once

#include "base/json.h"

/* driver/PROTOCOL.md has the message `compare_arrays`, and its answer. */
json_t *array_pair_compare(const json_t *message);
