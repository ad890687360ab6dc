#include "runner/split_jobs.h"

#include "base/array.h"
#include "plan/marks.h"
#include "plan/selection.h"

/* Cells with the same key share a process. */
static char *process_key(const Job *job, const PlannedCell *cell, bool process_each) {
    Isolation isolation = process_each            ? ISOLATE_CASE
                          : job->spec->task.names ? ISOLATE_FILE
                                                  : cell->isolation;
    const char *names[] = {"", cell->group, cell->name};
    return g_strdup_printf("%s %d %s", cell->process_to_static ? cell->process_to_static : "",
                           isolation, names[isolation]);
}

static GPtrArray *group_by_process(const Job *job, const GPtrArray *cells, bool process_each) {
    GPtrArray *jobs = g_ptr_array_new();
    g_autoptr(GHashTable) by_key = table_by_string(NULL);
    g_autoptr(GHashTable) specs =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)process_spec_unref);
    g_hash_table_insert(specs, NULL, process_spec_ref(job->spec));
    EACH (PlannedCell, cell, cells) {
        const char *kind = cell->process_to_static;
        if (!g_hash_table_contains(specs, kind))
            g_hash_table_insert(specs, (char *)kind,
                                process_spec_new(job->spec->plan, &job->spec->task, kind, NULL));
        g_autofree char *key = process_key(job, cell, process_each);
        Job *group = g_hash_table_lookup(by_key, key);
        if (!group) {
            group = job_following(job, g_hash_table_lookup(specs, kind));
            g_hash_table_insert(by_key, g_steal_pointer(&key), group);
            g_ptr_array_add(jobs, group);
        }
        g_ptr_array_add(group->cells, planned_cell_ref(cell));
    }
    return jobs;
}

static void queue_jobs(ActiveJob *active, const GPtrArray *cells, bool process_each) {
    Job *job = active->job;
    g_autoptr(GPtrArray) jobs = group_by_process(job, cells, process_each);
    bool keeps_one = !process_each && !active->context->options->debug;
    for (guint i = 0; keeps_one && i < jobs->len; i++) {
        Job *group = jobs->pdata[i];
        if (group->spec == job->spec) {
            g_ptr_array_extend_and_steal(job->cells, g_steal_pointer(&group->cells));
            job_free(g_ptr_array_steal_index(jobs, i));
            break;
        }
    }
    for (guint i = jobs->len; i-- > 0;)
        run_context_submit(active->context, jobs->pdata[i], true);
}

/* A file that is not imported may have cases that its source does not show. */
static void account_for_file(ActiveJob *active, FileListing listing, const GPtrArray *selected) {
    const ProcessSpec *spec = active->job->spec;
    const char *reason = listing.unsupported_reason;
    bool kept_out = reason || resolve_file_disable(spec);
    if (kept_out && (!listing.cases->len || (!selected->len && spec->task.file->selectors)))
        active_job_observe_row(
            active, "",
            (Observation){reason ? VERDICT_UNSUPPORTED : VERDICT_DISABLED, .message = reason});
    else if (!listing.cases->len && !listing.may_be_empty)
        active_job_observe_row(
            active, "",
            (Observation){VERDICT_ERROR, PHASE_IMPORT,
                          "no cases were found in this file; if it is only a helper, "
                          "rename it or add a disable rule"});
}

static Observation without_running(const PlannedCell *cell, const char *unsupported_reason) {
    if (cell->fault)
        return (Observation){VERDICT_ERROR, PHASE_IMPORT, cell->fault};
    if (!planned_cell_runs(cell))
        return (Observation){VERDICT_DISABLED};
    return (Observation){unsupported_reason ? VERDICT_UNSUPPORTED : VERDICT_NOTRUN,
                         .message = unsupported_reason};
}

void split_jobs(ActiveJob *active, FileListing listing) {
    const RunContext *context = active->context;
    Job *job = active->job;
    const ProcessSpec *spec = job->spec;
    if (job->retry && listing.cases->len) {
        active_job_observe_row(active, "", (Observation){VERDICT_PASS});
        job->retry = 0;
    }
    g_autoptr(GPtrArray) selected =
        selection_cases(spec->plan, &spec->task, listing.cases, context->matches);
    EACH (CollectedCase, collected, selected)
        marks_check_labels(collected, spec->plan, context->matches);
    if (listing.imported)
        matches_note_cases(context->matches, spec->plan, &spec->task, listing.cases, true);
    else
        selection_note_source(spec->plan, &spec->task, listing.cases, context->matches);
    account_for_file(active, listing, selected);
    g_autoptr(GPtrArray) cells = resolve_cases(spec, selected);
    job->cells = planned_cells_new();
    job->failing_rows = resolve_failing_rows(spec, listing.cases, cells);
    g_autoptr(GPtrArray) runnable = g_ptr_array_new();
    EACH (PlannedCell, cell, cells) {
        if (planned_cell_runs(cell) && !listing.unsupported_reason && !context->options->list_only)
            g_ptr_array_add(runnable, cell);
        else if (job->round == 0)
            recorder_add(context->recorder, job, cell,
                         without_running(cell, listing.unsupported_reason), NULL, false);
    }
    queue_jobs(active, runnable, listing.process_each);
}
