/* One job under way, whatever its kind of case. Its adapter announces each step before it begins,
 * so that a process which dies is blamed on the right cells, and then says what it observed. */
#pragma once

#include "runner/process/child.h"
#include "runner/run_context.h"
#include "trees/visit.h"

/* An import, a fixture, a case or an exit. */
typedef struct {
    Phase phase;
    char *description; /* as in "tearDownClass" */
    GPtrArray *cells;  /* of PlannedCell: those that get its result */
    char *row; /* the row that gets a failure, or all results if there is no cell; or NULL */
    const char *answer; /* for its Observation, even if the process dies */
    double limit;
    double began; /* by child_seconds */
} Step;

typedef struct {
    RunContext *context;
    Job *job;
    Child *child;
    Visit *visit; /* NULL if it works in place */
    Step step;
    bool over;
    bool cannot_share; /* its file would not have got the shared modules as they are */

    /* For runner/follow_up.c. */
    GPtrArray *ended;       /* the job's cells that have been observed, in that order */
    GHashTable *ended_set;  /* the same */
    GHashTable *to_retry;   /* some of those */
    bool retries_listing;   /* the file could not be listed, and is to be tried again */
    GHashTable *torn_down;  /* interned classes that ran a case and then were left behind */
    const char *open_class; /* the class that last ran a case, or NULL */
    PlannedCell *last;      /* the cell or row that was observed last */
} ActiveJob;

ActiveJob *active_job_new(RunContext *context, Job *job);
void active_job_free(ActiveJob *active);

/* A new step starts with no cells. */
void active_job_begin_step(ActiveJob *active, Phase phase, const char *description,
                           const char *row);
void active_job_add_cell(ActiveJob *active, PlannedCell *cell);
void active_job_rename_step(ActiveJob *active, Phase phase, const char *description);

/* For --debug: starts the command on the terminal, after the words of any wrapper. */
bool active_job_start_in_foreground(ActiveJob *active, const char *folder, GPtrArray *command,
                                    char **environment, GError **error);

/* Ends the step, adding its phase and time to the observation. A NULL `output` means the child's.
 */
void active_job_observe(ActiveJob *active, Observation observation, const GString *output);

/* Ends the step with a crash or a timeout. `stack` may be "", and `frames` NULL. */
void active_job_observe_death(ActiveJob *active, const ChildEnd *end, const char *stack,
                              GArray *frames);

/* For one cell, or one row that belongs to no case, outside any step. */
void active_job_observe_cell(ActiveJob *active, PlannedCell *cell, Observation observation);
void active_job_observe_row(ActiveJob *active, const char *name, Observation observation);
