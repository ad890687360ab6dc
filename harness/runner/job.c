#include "runner/job.h"

Job *job_new(ProcessSpec *spec, int rank, int round) {
    static guint count;
    Job *job = g_new(Job, 1);
    *job = (Job){.spec = process_spec_ref(spec), .rank = rank, .round = round, .serial = ++count};
    return job;
}

Job *job_following(const Job *job, ProcessSpec *spec) {
    Job *next = job_new(spec, job->rank, job->round);
    next->cells = planned_cells_new();
    next->failing_rows = job->failing_rows ? g_ptr_array_ref(job->failing_rows) : NULL;
    next->retry = job->retry;
    next->check = job->check;
    next->replayed = job->replayed ? g_hash_table_ref(job->replayed) : NULL;
    return next;
}

void job_free(Job *job) {
    process_spec_unref(job->spec);
    g_clear_pointer(&job->cells, g_ptr_array_unref);
    g_clear_pointer(&job->failing_rows, g_ptr_array_unref);
    g_clear_pointer(&job->replayed, g_hash_table_unref);
    g_clear_pointer(&job->effective_spec, process_spec_unref);
    g_clear_pointer(&job->held, g_ptr_array_unref);
    g_free(job);
}
