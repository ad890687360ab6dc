/* For an upgrade in which no case has passed: the scripts that look like the project's pipeline. */
#pragma once

#include "record/run_info.h"

/* With `has_tests`, it prints nothing unless it finds some. */
void step_suggestions_print(const RunInfo *info, bool has_tests);
