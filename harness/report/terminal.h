/* What standard output shows when a run has ended. */
#pragma once

#include "store/results.h"

/* The failures with their output, notes, the matrix, rerun commands and the totals. `folder` holds
 * the logs. Set results->exit_status first. */
void terminal_summary(const Results *results, const char *folder);

/* Under GITHUB_ACTIONS, what is printed between these two cannot be taken for a command. */
char *terminal_fence(void);
void terminal_unfence(char *fence);
