/* `model check`: each of Paddle's loaders is a case. */
#pragma once

#include "session/models/model_job.h"

/* `models` has two for each path: the one that a legacy column would pick, then a PIR column's.
 * Writes a job for each pair, and returns their operands, for g_strfreev. */
char **model_check_prepare(const char *out, const GPtrArray *models, const InputOptions *inputs,
                           GError **error);

/* How many red cells of the operand expected the finding at this place to stop this model. */
size_t model_check_count(const Results *results, const char *operand, const Model *model,
                         guint place);
