/* What the jobs of one run share. */
#pragma once

#include "runner/process/pool.h"
#include "runner/queue.h"
#include "runner/recorder.h"

typedef struct {
    const RunOptions *options;
    Pool *pool;
    Queue *queue;
    Recorder *recorder;
    GHashTable *unsupported_reasons; /* Paddle's reason or "", by fork server and to-static mode */
    GHashTable *inputs;  /* for each test file's interned path, the set of paths it read */
    const char *stopped; /* why, once no more is to start */
} RunContext;

void run_context_submit(RunContext *context, Job *job, bool urgent);

/* Ends a job, and submits any reruns that the comparison of values asks for. */
void run_context_close(RunContext *context, const Job *job, double seconds);

/* Records as notrun a job that will never start, and frees it. */
void run_context_abandon(RunContext *context, Job *job);
