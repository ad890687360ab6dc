/* One job under way, whatever its kind: which of its cases have ended, who is to blame if the
 * process dies now, and what has to follow it. python.c and cmocka.c drive it. */
#pragma once

#include "exec/child.h"
#include "exec/ledger.h"
#include "exec/queue.h"

/* What the sessions of one run share. */
typedef struct {
    const RunOptions *options;
    Pool *pool;
    Queue *queue;
    Ledger *ledger;
    GHashTable *refusals;       /* Paddle's reason or "", by parent and to-static mode */
    GHashTable *used_selectors; /* the set of PATH::CASE parts that picked a case */
    GHashTable *inputs;         /* for each test file's interned path, the set of paths it read */
    const char *stopped;        /* why, once no more is to start */
} Engine;

typedef struct {
    Engine *engine;
    Job *job;
    Child *child;
    bool over;

    /* The scope: what is running, for how long, and who gets its verdict. */
    char *during;
    GPtrArray *blamed; /* of Case */
    char *row;
    double limit;
    double entered; /* by child_seconds */

    /* Private. */
    GHashTable *ended; /* the job's cases that have a verdict */
    Case *last_ended;
    Job *retry;
    GPtrArray *green_groups;
} Session;

void engine_submit(Engine *engine, Job *job, bool urgent);

/* Gives notrun to a job that will never start, and frees it. */
void engine_abandon(Engine *engine, Job *job);

Session *session_new(Engine *engine, Job *job);
void session_free(Session *session);

/* A new scope starts with no cases; `row` may be NULL. */
void session_enter(Session *session, const char *during, const char *row);
void session_blame(Session *session, Case *one);
void session_rename_scope(Session *session, const char *during);

/* For --debug: starts the command on the terminal, after the words of any wrapper. */
bool session_start_in_foreground(Session *session, const char *folder, GPtrArray *command,
                                 char **environment, GError **error);

/* Gives the ending to the scope, with its output and time, and leaves it. */
void session_report(Session *session, Ending ending);

/* Gives a verdict to one case outside any scope. */
void session_settle(Session *session, Case *one, Verdict verdict, const char *message);

/* Gives an ending to a row that belongs to no case, outside any scope. */
void session_end_row(Session *session, const char *name, Ending ending);

/* Gives crash or timeout to the scope. `stack` may be "". */
void session_report_death(Session *session, const ChildEnd *end, const char *stack, int line);

/* The last call of a kind's driver: queues what is left, and marks the session over. */
void session_conclude(Session *session, const ChildEnd *end);
