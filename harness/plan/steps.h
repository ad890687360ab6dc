/* The order that after rules and the command line give to files. */
#pragma once

#include "plan/discover.h"
#include "plan/plan.h"

/* Sets TestFile.after, and adds the files that those which were found come after. */
bool steps_link(const Plan *plan, Discovery *discovery, GError **error);

/* The TestFiles that must pass in the task's column before it starts. */
GPtrArray *steps_before(const Plan *plan, const Task *task);

/* Whether another of the plan's files comes after this one. */
bool steps_is_awaited(const Plan *plan, const char *path);

/* Stands for the file in the task's column. Interned. */
const char *steps_key(const TestFile *file, const Task *task);

/* Sets is_needed in the tasks that a selected one comes after. */
void steps_mark_needed(const Plan *plan, GPtrArray *tasks);

/* For tasks that rerun cells: adds those that they come after, except for the keys in `passed`. */
void steps_add_needed(const Plan *plan, GPtrArray *tasks, GHashTable *passed);

/* For each of the files, the one that stands for all that are linked with it. */
GHashTable *steps_groups(const GPtrArray *files);
