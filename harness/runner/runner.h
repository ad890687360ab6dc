/* Runs tasks on fork servers, which it keeps from one call to the next. */
#pragma once

#include "runner/recorder.h"

typedef struct Runner Runner;

/* From now until runner_free, SIGINT, SIGTERM and SIGHUP stop a run rather than this process. */
Runner *runner_new(bool is_traced, GError **error);
void runner_free(Runner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runner, runner_free)

/* Runs the tasks in about their order. Every selected cell ends with a verdict, even if the run is
 * stopped. False if the environment failed it: a full disk, or a Paddle that cannot be imported. */
bool runner_run(Runner *runner, const Plan *plan, const GPtrArray *tasks, const RunOptions *options,
                ResultSinks sinks, GError **error);

/* A new folder that lasts at most as long as the runner. It is in no working tree, even if TMPDIR
 * is in the project. The caller frees the path. */
char *runner_make_folder(Runner *runner, GError **error);

/* Where pytest-cov leaves its data. It may not exist. The caller frees the path. */
char *runner_cov_folder(const Runner *runner);

/* The signal that has stopped it, or 0. */
int runner_signal(const Runner *runner);

/* Starts the fork server of a task that is soon to run. */
void runner_warm(Runner *runner, const Plan *plan, const Task *task);

/* Only then may its tasks share imports. */
bool runner_is_traced(const Runner *runner);

/* A Trace for the interned path of each test file that was traced since the last call. */
GHashTable *runner_take_traces(Runner *runner);

/* Why some imports were not shared. The caller may empty the array. */
GPtrArray *runner_sharing_notes(const Runner *runner);

/* Before each of several runs between which files may change: ends the fork servers that depend on
 * one that has. */
void runner_refresh(Runner *runner);
