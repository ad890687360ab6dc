/* Holds a job back until the files that it comes after have passed in its column. It waits for them
 * to end in every column, since their values are compared and they may have to run again. */
#pragma once

#include "runner/run_context.h"

typedef struct StepGate StepGate;

StepGate *step_gate_new(RunContext *context, ResultSinks sinks);

/* Records the jobs that it still holds as notrun. */
void step_gate_free(StepGate *gate);

/* In place of run_context_submit, for a task's first job. */
void step_gate_submit(StepGate *gate, Job *job);

/* Queues the jobs that may now start, and records those that never will. */
void step_gate_release(StepGate *gate);
