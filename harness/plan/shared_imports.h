/* Chooses the modules that a fork server imports once for several test files. */
#pragma once

#include "plan/plan.h"

/* Sets `shared` in the tasks whose files have imports in common. Where the driver cannot tell, the
 * files import everything themselves. */
void shared_imports_choose(const Plan *plan, const GPtrArray *tasks);
