#include "runner/job_visit.h"

#include "base/array.h"

static GPtrArray *names_of(const GPtrArray *cells) {
    GPtrArray *names = g_ptr_array_new();
    EACH (PlannedCell, cell, cells)
        g_ptr_array_add(names, cell->name);
    return names;
}

static VisitKind kind_of(const Job *job, bool only_lists) {
    if (only_lists || job->check.is_rerun || job->spec->task.names)
        return VISIT_RERUN;
    return job->retry ? VISIT_RETRY : VISIT_FIRST;
}

Visit *job_visit_begin(const Job *job, bool only_lists) {
    const Task *task = &job->spec->task;
    g_autoptr(GPtrArray) names = names_of(job->cells);
    g_autoptr(GList) wanted =
        !job->cells && task->names ? g_hash_table_get_keys(task->names) : NULL;
    for (const GList *name = wanted; name; name = name->next)
        g_ptr_array_add(names, name->data);
    if (!names->len)
        g_ptr_array_add(names, "");
    return visit_begin((VisitPlan){.kind = kind_of(job, only_lists),
                                   .column = job->spec->column,
                                   .round = job->round,
                                   .file = task->file->path,
                                   .names = names,
                                   .is_script = case_kind_action(task->file->kind) != ACTION_COUNT,
                                   .has_preloads = job->spec->preload->len > 0,
                                   .replays = job->replayed && task->python});
}

void job_visit_step(const ActiveJob *active, const char *fixture, bool begins_later) {
    if (!active->visit)
        return;
    const Step *step = &active->step;
    g_autoptr(GPtrArray) names = names_of(step->cells);
    const PlannedCell *first = array_at(step->cells, 0);
    bool is_case = step->phase == PHASE_CASE && first && !fixture;
    const char *owner = step->row ? step->row : first ? first->group : NULL;
    g_autofree char *label = is_case   ? g_strconcat(CASE_LABEL, first->name, NULL)
                             : fixture ? g_strconcat("fixture ", fixture, NULL)
                                       : g_strconcat(step->description, " of ", owner, NULL);
    visit_step(active->visit, (VisitStep){.label = label,
                                          .names = names,
                                          .is_case = is_case,
                                          .is_retried = is_case && !job_replays(active->job, first),
                                          .begins_later = begins_later});
}
