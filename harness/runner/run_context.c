#include "runner/run_context.h"

#include "base/array.h"

void run_context_submit(RunContext *context, Job *job, bool urgent) {
    recorder_open_job(context->recorder, job);
    queue_add(context->queue, job, urgent);
}

void run_context_close(RunContext *context, const Job *job, double seconds) {
    g_autoptr(GPtrArray) reruns = recorder_close_job(context->recorder, job, seconds);
    EACH (Job, rerun, reruns)
        run_context_submit(context, rerun, true);
}

void run_context_abandon(RunContext *context, Job *job) {
    Observation stopped = {VERDICT_NOTRUN, .message = context->stopped};
    EACH (PlannedCell, cell, job->cells)
        recorder_add(context->recorder, job, cell, stopped, NULL, true);
    if (!job->cells) {
        g_autoptr(PlannedCell) row = resolve_row(job->spec, "");
        recorder_add(context->recorder, job, row, stopped, NULL, true);
    }
    run_context_close(context, job, 0);
    job_free(job);
}
