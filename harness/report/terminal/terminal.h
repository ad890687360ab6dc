/* What standard output shows when a run has ended, and its parts. */
#pragma once

#include "record/views/matrix.h"
#include "record/views/work_list.h"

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

/* Its place and source, its error, and what is known of it. */
void terminal_work_item(const Results *results, const WorkItem *item);

/* The lines of plain Paddle that show what the replay has found, if it has. */
void terminal_example(const WorkItem *item);

/* As a compiler would: FILE:LINE: warning: ..., with the path from the working directory. */
void terminal_suspect(const WorkItem *item);

/* One line with a label before it. Nothing is printed for a NULL text. */
void terminal_field(const char *label, const char *text);

/* Prints a line for each file, and under it the rows that are red or differ between columns. */
void terminal_matrix(const Results *results, const Matrix *matrix);

/* After --compare-values: how many cases were compared, and which were not. */
void terminal_values(const Results *results, bool verbose);
