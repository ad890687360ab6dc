/* What standard output shows when a run has ended. */
#pragma once

#include "record/results.h"

/* The failures by site and cause, notes, the matrix, rerun commands and the totals. `folder` holds
 * the logs. `verbose` adds tracebacks, and a green run's matrix. Set results->exit_status first. */
void terminal_summary(const Results *results, const char *folder, bool verbose);

/* Under GITHUB_ACTIONS, what is printed between these two cannot be taken for a command. */
char *terminal_fence(void);
void terminal_unfence(char *fence);

/* For --changed: says why each file must run. `reasons` is as RunInfo.changed. */
void terminal_reasons(char **reasons, guint files, bool verbose);

/* What `why` has found in one column. */
void terminal_column_line(const char *column, const char *text);
