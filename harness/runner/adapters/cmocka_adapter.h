#pragma once

#include "runner/active_job.h"

/* Starts the session's cmocka program, to list its tests or to run the job's one case. */
bool cmocka_start(ActiveJob *active, GError **error);
