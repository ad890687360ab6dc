/* Annotations and the step summary of GitHub Actions. */
#pragma once

#include "report/summary.h"

bool github_is_running(void);

/* Prints an ::error for each red case, and appends to $GITHUB_STEP_SUMMARY if that is set. */
bool github_write(const Summary *summary, GError **error);
