/* What has to follow a job whose process has ended. */
#pragma once

#include "runner/active_job.h"

/* An adapter's last call: queues the cells that are left and any retry, and marks the job over. */
void follow_up(ActiveJob *active, const ChildEnd *end);
