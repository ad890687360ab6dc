#pragma once

#include "plan/plan.h"
#include "store/timings.h"

/* Sorts tasks: the last failures, then files never timed, then the longest. */
void order_tasks(const Timings *timings, GPtrArray *tasks);
