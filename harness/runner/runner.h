/* Runs tasks on fork servers, which it keeps from one call to the next. */
#pragma once

#include "runner/recorder.h"

typedef struct Runner Runner;

/* From now until runner_free, SIGINT, SIGTERM and SIGHUP stop a run rather than this process. */
Runner *runner_new(bool watched, GError **error);
void runner_free(Runner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runner, runner_free)

/* Runs the tasks in about their order. Every selected cell ends with a verdict, even if the run is
 * stopped. False if the environment failed it: a full disk, or a Paddle that cannot be imported. */
bool runner_run(Runner *runner, const Plan *plan, const GPtrArray *tasks, const RunOptions *options,
                ResultSinks sinks, GError **error);

/* The signal that has stopped it, or 0. */
int runner_signal(const Runner *runner);

/* If `watched`: for each test file's interned path, the set of absolute paths that it has read. */
GHashTable *runner_inputs(const Runner *runner);

/* If `watched`: adds what the fork servers have loaded to a set that owns its strings. */
void runner_server_inputs(const Runner *runner, GHashTable *paths);

/* Ends the fork servers, and forgets what they said that their Paddle cannot do. */
void runner_restart(Runner *runner);
