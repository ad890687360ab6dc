#include "runner/split_jobs.h"

#include "base/array.h"
#include "plan/selection.h"

/* Cases with the same key share a process. */
static char *unit_of(const Job *job, const PlannedCell *cell) {
    const Task *task = &job->spec->task;
    Isolation isolation = task->file->program ? ISOLATE_CASE
                          : task->names       ? ISOLATE_FILE
                                              : cell->isolation;
    const char *names[] = {"", cell->group, cell->name};
    return g_strdup_printf("%s %d %s", cell->process_to_static ? cell->process_to_static : "",
                           isolation, names[isolation]);
}

static GPtrArray *make_units(const Job *job, const GPtrArray *cases) {
    GPtrArray *units = g_ptr_array_new();
    g_autoptr(GHashTable) by_key = table_by_string(NULL);
    g_autoptr(GHashTable) setups =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)process_spec_unref);
    g_hash_table_insert(setups, NULL, process_spec_ref(job->spec));
    EACH (PlannedCell, cell, cases) {
        const char *kind = cell->process_to_static;
        if (!g_hash_table_contains(setups, kind))
            g_hash_table_insert(setups, (char *)kind,
                                process_spec_new(job->spec->plan, &job->spec->task, kind, NULL));
        g_autofree char *key = unit_of(job, cell);
        Job *unit = g_hash_table_lookup(by_key, key);
        if (!unit) {
            unit = job_following(job, g_hash_table_lookup(setups, kind));
            g_hash_table_insert(by_key, g_steal_pointer(&key), unit);
            g_ptr_array_add(units, unit);
        }
        g_ptr_array_add(unit->cases, planned_cell_ref(cell));
    }
    return units;
}

static void queue_units(ActiveJob *active, const GPtrArray *runnable, bool keep_first) {
    Job *job = active->job;
    g_autoptr(GPtrArray) units = make_units(job, runnable);
    for (guint i = 0; keep_first && i < units->len; i++) {
        Job *unit = units->pdata[i];
        if (unit->spec == job->spec) {
            g_ptr_array_extend_and_steal(job->cases, g_steal_pointer(&unit->cases));
            job_free(g_ptr_array_steal_index(units, i));
            break;
        }
    }
    for (guint i = units->len; i-- > 0;)
        run_context_submit(active->context, units->pdata[i], true);
}

/* A file that is not imported may have cases that its source does not show. */
static void account_for_file(ActiveJob *active, const GPtrArray *collection,
                             const GPtrArray *selected, const char *unsupported_reason) {
    const ProcessSpec *spec = active->job->spec;
    bool kept_out = unsupported_reason || resolve_file_disable(spec);
    EACH (char, selector, kept_out ? spec->task.file->selectors : NULL)
        g_hash_table_add(active->context->used_selectors, selector);
    if (kept_out && (!collection->len || (!selected->len && spec->task.file->selectors)))
        active_job_end_row(active, "",
                           (Ending){unsupported_reason ? VERDICT_UNSUPPORTED : VERDICT_DISABLED,
                                    unsupported_reason});
    else if (!collection->len)
        active_job_end_row(active, "",
                           (Ending){VERDICT_ERROR,
                                    "no cases were found in this file; if it is only a helper, "
                                    "rename it or add a disable rule"});
}

void split_jobs(ActiveJob *active, const GPtrArray *collection, bool keep_first,
                const char *unsupported_reason) {
    RunContext *context = active->context;
    Job *job = active->job;
    if (job->retry && collection->len) {
        active_job_end_row(active, "", (Ending){VERDICT_PASS});
        job->retry = 0;
    }
    g_autoptr(GPtrArray) selected =
        selection_cases(job->spec->plan, &job->spec->task, collection, context->used_selectors);
    account_for_file(active, collection, selected, unsupported_reason);
    job->cases = planned_cells_new();
    g_autoptr(GPtrArray) cases = resolve_cases(job->spec, selected);
    g_autoptr(GPtrArray) runnable = g_ptr_array_new();
    EACH (PlannedCell, cell, cases) {
        Ending ending = {cell->settled        ? cell->verdict
                         : unsupported_reason ? VERDICT_UNSUPPORTED
                                              : VERDICT_NOTRUN,
                         cell->settled ? NULL : unsupported_reason};
        if (!cell->settled && !unsupported_reason && !context->options->list_only)
            g_ptr_array_add(runnable, cell);
        else if (job->round == 0)
            recorder_add(context->recorder, job, cell, &ending);
    }
    queue_units(active, runnable, keep_first && !context->options->debug);
}
