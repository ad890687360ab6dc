#include "runner/job_visit.h"

#include "base/array.h"
#include "base/places.h"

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
    if (job->check.replay)
        return visit_begin_apart();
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

bool job_visit_may_share(const ActiveJob *active) {
    const ProcessSpec *spec = active->job->effective_spec;
    Pool *pool = active->context->pool;
    bool is_shared = spec->task.shared && *spec->task.shared;
    const Trace *leader = is_shared ? pool_server_trace(pool, spec) : NULL;
    if (!leader || !array_at(leader->inherited, 0))
        return true;
    /* Even from a tree, what lies outside the project is written in place. */
    const char *path = trace_changed_among(leader, active->context->written, true);
    g_autoptr(GPtrArray) tables = visit_changes(active->visit);
    EACH (GHashTable, changes, tables)
        path = path ? path : trace_changed_among(leader, changes, false);
    if (!path)
        return true;
    g_autofree char *shown = place_in_root(path);
    g_autofree char *note = g_strdup_printf("%s shares fewer imports, because they use %s, which "
                                            "a case has changed",
                                            spec->task.file->path, shown);
    pool_add_note(pool, note);
    return false;
}
