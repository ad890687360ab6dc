/* Puts a job into its working tree. */
#pragma once

#include "runner/active_job.h"
#include "trees/visit.h"

/* NULL if it works in place. */
Visit *job_visit_begin(const Job *job, bool only_lists);

/* For the step that is about to begin. With `fixture`, for that part of it. */
void job_visit_step(const ActiveJob *active, const char *fixture, bool begins_later);
