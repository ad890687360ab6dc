/* When a command's columns get working trees of their own, and what is said about them. */
#pragma once

#include "plan/plan.h"

/* Before anything of the project's is run, and before there is a runner. It is not known yet
 * whether they will be needed, so only `upgrade` fails here for lack of them. */
bool working_trees_open(const Settings *settings, GError **error);

/* Whether its columns must be kept apart. */
bool working_trees_are_needed(const Plan *plan);

/* Before the first job: gives them up if they are not needed, and fails if they are and are
 * missing. */
bool working_trees_settle(bool are_needed, GError **error);

/* After a run's reports: fills OUT/files, names what the project has not got, and empties the
 * trees.
 */
void working_trees_report(const Settings *settings);

/* After the runner has been freed. Returns `status`. */
int working_trees_close(int status);
