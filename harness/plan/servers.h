/* Chooses each task's fork server: whether it has Paddle, and which imports it has made. */
#pragma once

#include "plan/plan.h"

/* Whether the file's own text shows that it needs Paddle. */
bool task_names_paddle(const Task *task);

/* Sets `skips_paddle` and, if they may be shared, `shared`. Where the driver cannot tell, a task
 * keeps the plain server. */
void servers_choose(const Plan *plan, const GPtrArray *tasks, bool shares_imports);
