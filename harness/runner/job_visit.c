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

static const char *changed_input(const Trace *trace, GHashTable *changes) {
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, trace->paths);
    for (void *path, *use;
         g_hash_table_size(changes) && g_hash_table_iter_next(&iterator, &path, &use);) {
        PathChanges change = GPOINTER_TO_UINT(g_hash_table_lookup(changes, path));
        PathUses uses = ((PathUse *)use)->uses;
        if ((change & CHANGED_ITSELF) || (change & CHANGED_INSIDE && uses & USE_LISTED) ||
            (change & CHANGED_AS_MODULE && uses & USE_LOOKED_UP))
            return path;
    }
    return NULL;
}

bool job_visit_may_share(const ActiveJob *active) {
    const ProcessSpec *spec = active->job->effective_spec;
    Pool *pool = active->context->pool;
    bool is_shared = spec->task.shared && *spec->task.shared;
    const Trace *leader = is_shared ? pool_server_trace(pool, spec) : NULL;
    if (!leader || !array_at(leader->inherited, 0))
        return true;
    g_autoptr(GPtrArray) tables = active->visit ? visit_changes(active->visit) : NULL;
    const char *path = tables ? NULL : trace_changed_among(leader, active->context->written);
    EACH (GHashTable, changes, tables) {
        path = path ? path : changed_input(leader, changes);
        /* The first is Paddle's own import. */
        for (guint i = 1; !path && i < leader->inherited->len; i++)
            path = changed_input(leader->inherited->pdata[i], changes);
    }
    if (!path)
        return true;
    g_autofree char *shown = place_in_root(path);
    g_autofree char *note = g_strdup_printf("%s shares fewer imports, because they use %s, which "
                                            "a case has changed",
                                            spec->task.file->path, shown);
    pool_add_note(pool, note);
    return false;
}
