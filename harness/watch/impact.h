/* Which test files a set of changed paths affects. */
#pragma once

#include "runner/runner.h"
#include "watch/monitor.h"

typedef struct Impact Impact;

/* Both are borrowed. */
Impact *impact_new(Runner *runner, Monitor *monitor);
void impact_free(Impact *impact);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Impact, impact_free)

/* After a run of these files that began at `since`: watches all that they and the fork servers
 * read. */
bool impact_learn(Impact *impact, const Plan *plan, const GPtrArray *files, const Results *results,
                  gint64 since, GError **error);

/* Takes in the monitor's changes, and returns whether any of them can matter. Those made while
 * cases ran count only if they are code, since cases write files of their own. */
bool impact_gather(Impact *impact, bool while_running);

/* The plan's files that the gathered changes affect, borrowed. It makes sure that they meet no
 * stale code: fork servers that loaded a changed file are ended, and its cached bytecode is
 * removed. */
GPtrArray *impact_resolve(Impact *impact, const Plan *plan);

/* The paths of the plan's files whose last run was red. The caller frees the array. */
GPtrArray *impact_red_files(const Impact *impact, const Plan *plan);
