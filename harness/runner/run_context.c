#include "runner/run_context.h"

#include "base/array.h"
#include "base/text.h"

void run_context_submit(RunContext *context, Job *job, bool urgent) {
    /* Forks of shared imports have the same random state, and these tries must be independent. */
    if (job->spec->task.shared && (job->round || job->retry || job->check.is_rerun)) {
        g_autoptr(ProcessSpec) shared = job->spec;
        job->spec = process_spec_sharing(shared, 0);
    }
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

char *run_context_trace_log(const RunContext *context, const ProcessSpec *spec,
                            const Child *child) {
    bool is_traced = context->traces && (spec->task.python || context->options->traces_programs);
    return is_traced ? g_strconcat(child_folder(child), ".trace", NULL) : NULL;
}

static Trace *trace_of(const RunContext *context, const char *path) {
    if (!g_hash_table_contains(context->traces, path))
        g_hash_table_insert(context->traces, (char *)path, trace_new(context->began));
    return g_hash_table_lookup(context->traces, path);
}

void run_context_trace_server(RunContext *context, const ProcessSpec *spec) {
    Trace *server = context->traces ? pool_server_trace(context->pool, spec) : NULL;
    if (server)
        trace_inherit(trace_of(context, spec->task.file->path), server);
}

void run_context_trace_child(RunContext *context, const ProcessSpec *spec, const Child *child) {
    g_autofree char *log = run_context_trace_log(context, spec, child);
    if (!log)
        return;
    Trace *trace = trace_of(context, spec->task.file->path);
    trace_add_log(trace, log, spec->task.python ? LOG_OF_FORK : LOG_OF_PROGRAM,
                  pool_scratch(context->pool));
    trace_add_writes(trace, context->written);
}

static void note_handover(RunContext *context, const TreeWrite *write, const char *reader) {
    if (!write->file || !reader || write->file == reader)
        return;
    trace_of(context, reader)->obstacle =
        text_interned("it reads %s, which %s writes", write->path, write->file);
    trace_of(context, write->file)->obstacle =
        text_interned("it writes %s, which %s reads", write->path, reader);
}

void run_context_trace_tree(RunContext *context, const ProcessSpec *spec, Visit *visit) {
    const char *own = spec->task.file->path;
    if (!context->traces || !g_hash_table_contains(context->traces, own))
        return;
    g_autoptr(GPtrArray) reads = visit_reads(visit);
    EACH (TreeWrite, read, reads)
        note_handover(context, read, own);
    g_autoptr(GPtrArray) writes = visit_writes(visit);
    EACH (TreeWrite, write, writes)
        note_handover(context, write, visit_early_reader(visit, write->path));
}
