/* The two ends of a run with --coverage. */
#pragma once

#include "plan/plan.h"

typedef struct CoveredRun CoveredRun;

/* Finds the sources, supplies coverage.py and tells the children to come where to write. NULL,
 * with no error, if the plan asks for no coverage. */
CoveredRun *covered_run_begin(const Plan *plan, GError **error);

/* Writes the coverage reports. Does nothing for NULL. */
bool covered_run_finish(const CoveredRun *run, const char *folder, GError **error);

void covered_run_free(CoveredRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CoveredRun, covered_run_free)
