/* Finds the op at which a saved model's outputs part between two columns. */
#pragma once

#include "session/causes/known_causes.h"

/* Runs a model's case again for each column whose outputs differ, and gives its cells the op as
 * their cause. */
void model_ops_explain(const CauseSearch *search);
