/* `model diff --outputs`: Paddle runs both models, in a run that leaves no record. */
#pragma once

#include "session/models/model_job.h"

/* The keys that --outputs adds to the JSON of `model diff`. NULL if a model does not run. Of the
 * options, only the interpreters and the time limit count. */
json_t *models_diff_outputs(const Settings *options, InputOptions *inputs, const Model *a,
                            const Model *b, GError **error);
