/* Puts a job into its working tree. */
#pragma once

#include "runner/active_job.h"
#include "trees/visit.h"

/* NULL if it works in place. */
Visit *job_visit_begin(const Job *job, bool only_lists);

/* For the step that is about to begin. With `fixture`, for that part of it. */
void job_visit_step(const ActiveJob *active, const char *fixture, bool begins_later);

/* Shared imports are made in the project as it is. False if a case has since changed, in place or
 * in the job's tree, something that they used, so that it must make them itself. */
bool job_visit_may_share(const ActiveJob *active);
