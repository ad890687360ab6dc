/* What the jobs of one run share. */
#pragma once

#include "runner/process/child.h"
#include "runner/process/fork_server.h"
#include "runner/process/pool.h"
#include "runner/queue.h"
#include "runner/recorder.h"

typedef struct {
    const RunOptions *options;
    Pool *pool;
    Queue *queue;
    Recorder *recorder;
    Matches *matches;
    GHashTable *unsupported_reasons; /* Paddle's reason or "", by fork server and to-static mode */
    GHashTable *traces;  /* a Trace for each test file's interned path; NULL if nothing is traced */
    GHashTable *written; /* by trace_add_writes, of the children that have ended */
    gint64 began;        /* by trace_clock */
    const char *stopped; /* why, once no more is to start */
} RunContext;

static inline char *run_context_cov_folder(const RunContext *context) {
    return cov_folder_in(pool_scratch(context->pool));
}

void run_context_submit(RunContext *context, Job *job, bool urgent);

/* Ends a job, and submits any reruns that the comparison of values asks for. */
void run_context_close(RunContext *context, const Job *job, double seconds);

/* Records as notrun a job that will never start, and frees it. */
void run_context_abandon(RunContext *context, Job *job);

/* The path of the log that a child is to write, or NULL if it is not traced. The caller frees it.
 */
char *run_context_trace_log(const RunContext *context, const ProcessSpec *spec, const Child *child);

/* Once a child has been asked for, and once it has ended: adds its server's inputs, and its own, to
 * those of its file. */
void run_context_trace_server(RunContext *context, const ProcessSpec *spec);
void run_context_trace_child(RunContext *context, const ProcessSpec *spec, const Child *child);

/* What one test file hands to another in a working tree is gone by the next run, so --changed must
 * run both again. */
void run_context_trace_tree(RunContext *context, const ProcessSpec *spec, Visit *visit);
