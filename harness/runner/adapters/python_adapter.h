#pragma once

#include "runner/active_job.h"

/* Starts a child for the session's Python file and leads it through the job. */
bool python_start(ActiveJob *active, GError **error);
