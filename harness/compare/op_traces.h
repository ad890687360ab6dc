/* Finds the op at which two runs of a model part. driver/PROTOCOL.md has the form of a trace. */
#pragma once

#include "base/json.h"

/* Each side is the driver's description, and the file with its tensors' summaries. The answer has
 * the `op` and its `counterpart` in the other run, as {side, tensor, twin, error, changed}, and the
 * `errors` on the way to the output. NULL if a trace is unsound. */
json_t *op_traces_compare(const json_t *reference, const char *reference_path, const json_t *other,
                          const char *other_path);
