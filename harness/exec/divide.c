#include "exec/divide.h"

#include "base/list.h"
#include "plan/selection.h"

/* Cases with the same key share a process. */
static char *unit_of(const Job *job, const Case *one) {
    const Task *task = &job->setup->task;
    Isolation isolation = task->file->program ? ISOLATE_CASE
                          : task->names       ? ISOLATE_FILE
                                              : one->isolation;
    const char *names[] = {"", one->group, one->name};
    return g_strdup_printf("%s %d %s", one->process_to_static ? one->process_to_static : "",
                           isolation, names[isolation]);
}

static GPtrArray *make_units(const Job *job, const GPtrArray *cases) {
    GPtrArray *units = g_ptr_array_new();
    g_autoptr(GHashTable) by_key = table_by_string(NULL);
    g_autoptr(GHashTable) setups =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)setup_unref);
    g_hash_table_insert(setups, NULL, setup_ref(job->setup));
    EACH (Case, one, cases) {
        const char *kind = one->process_to_static;
        if (!g_hash_table_contains(setups, kind))
            g_hash_table_insert(setups, (char *)kind,
                                setup_new(job->setup->plan, &job->setup->task, kind, NULL));
        g_autofree char *key = unit_of(job, one);
        Job *unit = g_hash_table_lookup(by_key, key);
        if (!unit) {
            unit = job_following(job, g_hash_table_lookup(setups, kind));
            g_hash_table_insert(by_key, g_steal_pointer(&key), unit);
            g_ptr_array_add(units, unit);
        }
        g_ptr_array_add(unit->cases, case_ref(one));
    }
    return units;
}

static void queue_units(Session *session, const GPtrArray *runnable, bool keep_first) {
    Job *job = session->job;
    g_autoptr(GPtrArray) units = make_units(job, runnable);
    for (guint i = 0; keep_first && i < units->len; i++) {
        Job *unit = units->pdata[i];
        if (unit->setup == job->setup) {
            g_ptr_array_extend_and_steal(job->cases, g_steal_pointer(&unit->cases));
            job_free(g_ptr_array_steal_index(units, i));
            break;
        }
    }
    for (guint i = units->len; i-- > 0;)
        engine_submit(session->engine, units->pdata[i], true);
}

/* A file that is not imported may have cases that its source does not show. */
static void account_for_file(Session *session, const GPtrArray *listing, const GPtrArray *selected,
                             const char *refusal) {
    const Setup *setup = session->job->setup;
    bool kept_out = refusal || placement_disables_file(setup);
    EACH (char, selector, kept_out ? setup->task.file->selectors : NULL)
        g_hash_table_add(session->engine->used_selectors, selector);
    if (kept_out && (!listing->len || (!selected->len && setup->task.file->selectors)))
        session_end_row(session, "",
                        (Ending){refusal ? VERDICT_UNSUPPORTED : VERDICT_DISABLED, refusal});
    else if (!listing->len)
        session_end_row(session, "",
                        (Ending){VERDICT_ERROR,
                                 "no cases were found in this file; if it is only a helper, "
                                 "rename it or add a disable rule"});
}

void divide_file(Session *session, const GPtrArray *listing, bool keep_first, const char *refusal) {
    Engine *engine = session->engine;
    Job *job = session->job;
    if (job->retry && listing->len) {
        session_end_row(session, "", (Ending){VERDICT_PASS});
        job->retry = 0;
    }
    g_autoptr(GPtrArray) selected =
        selection_cases(job->setup->plan, &job->setup->task, listing, engine->used_selectors);
    account_for_file(session, listing, selected, refusal);
    job->cases = case_list();
    g_autoptr(GPtrArray) cases = placement_cases(job->setup, selected);
    g_autoptr(GPtrArray) runnable = g_ptr_array_new();
    EACH (Case, one, cases) {
        Ending ending = {one->settled ? one->verdict
                         : refusal    ? VERDICT_UNSUPPORTED
                                      : VERDICT_NOTRUN,
                         one->settled ? NULL : refusal};
        if (!one->settled && !refusal && !engine->options->list_only)
            g_ptr_array_add(runnable, one);
        else if (job->round == 0)
            ledger_add(engine->ledger, job, one, &ending);
    }
    queue_units(session, runnable, keep_first && !engine->options->debug);
}
