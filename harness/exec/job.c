#include "exec/job.h"

Job *job_new(Setup *setup, int rank, int round) {
    Job *job = g_new(Job, 1);
    *job = (Job){.setup = setup_ref(setup), .rank = rank, .round = round};
    return job;
}

Job *job_following(const Job *job, Setup *setup) {
    Job *next = job_new(setup, job->rank, job->round);
    next->cases = case_list();
    next->retry = job->retry;
    next->judged_groups = job->judged_groups ? g_ptr_array_ref(job->judged_groups) : NULL;
    return next;
}

void job_free(Job *job) {
    setup_unref(job->setup);
    g_clear_pointer(&job->cases, g_ptr_array_unref);
    g_clear_pointer(&job->judged_groups, g_ptr_array_unref);
    g_clear_pointer(&job->granted, setup_unref);
    g_clear_pointer(&job->held, g_ptr_array_unref);
    g_free(job);
}
