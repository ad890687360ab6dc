/* One job under way, whatever its kind: which of its cases have ended, who is to blame if the
 * process dies now, and what has to follow it. python.c and cmocka.c drive it. */
#pragma once

#include "runner/process/child.h"
#include "runner/queue.h"
#include "runner/recorder.h"

/* What the sessions of one run share. */
typedef struct {
    const RunOptions *options;
    Pool *pool;
    Queue *queue;
    Recorder *recorder;
    GHashTable *unsupported_reasons; /* Paddle's reason or "", by fork server and to-static mode */
    GHashTable *used_selectors;      /* the set of PATH::CASE parts that picked a case */
    GHashTable *inputs;  /* for each test file's interned path, the set of paths it read */
    const char *stopped; /* why, once no more is to start */
} RunContext;

typedef struct {
    RunContext *context;
    Job *job;
    Child *child;
    bool over;

    /* The scope: what is running, for how long, and who gets its verdict. */
    char *during;
    GPtrArray *blamed; /* of PlannedCell */
    char *row;
    double limit;
    double entered; /* by child_seconds */

    /* Private. */
    GHashTable *ended; /* the job's cases that have a verdict */
    PlannedCell *last_ended;
    Job *retry;
    GPtrArray *green_groups;
} ActiveJob;

void run_context_submit(RunContext *context, Job *job, bool urgent);

/* Gives notrun to a job that will never start, and frees it. */
void run_context_abandon(RunContext *context, Job *job);

ActiveJob *active_job_new(RunContext *context, Job *job);
void active_job_free(ActiveJob *active);

/* A new scope starts with no cases; `row` may be NULL. */
void active_job_enter(ActiveJob *active, const char *during, const char *row);
void active_job_blame(ActiveJob *active, PlannedCell *cell);
void active_job_rename_scope(ActiveJob *active, const char *during);

/* For --debug: starts the command on the terminal, after the words of any wrapper. */
bool active_job_start_in_foreground(ActiveJob *active, const char *folder, GPtrArray *command,
                                    char **environment, GError **error);

/* Gives the ending to the scope, with its output and time, and leaves it. */
void active_job_report(ActiveJob *active, Ending ending);

/* Gives a verdict to one case outside any scope. */
void active_job_settle(ActiveJob *active, PlannedCell *cell, Verdict verdict, const char *message);

/* Gives an ending to a row that belongs to no case, outside any scope. */
void active_job_end_row(ActiveJob *active, const char *name, Ending ending);

/* Gives crash or timeout to the scope. `stack` may be "". */
void active_job_report_death(ActiveJob *active, const ChildEnd *end, const char *stack, int line);

/* The last call of a kind's driver: queues what is left, and marks the session over. */
void active_job_conclude(ActiveJob *active, const ChildEnd *end);
