#include "session/fix/edited_run.h"

#include "base/array.h"
#include "base/text.h"
#include "plan/servers.h"
#include "plan/steps.h"
#include "session/describe.h"
#include "session/upgrade.h"
#include "trees/visit.h"

static const char *edited_label(const char *label) {
    return text_interned("%s-edited", label);
}

/* On an edited line, the work list cannot tell that an error and a replay are of one call. */
static bool repeats_a_replay(const Fault *fault, const GPtrArray *faults) {
    CodeSpan own = fault->finding.span;
    EACH (Fault, other, faults) {
        CodeSpan span = other->finding.span;
        if (!fault->rewrites && other->rewrites && other->kind == WORK_BREAKS &&
            span.file == own.file && span.line == own.line &&
            (!own.column || own.end_column == span.end_column))
            return true;
    }
    return false;
}

GPtrArray *faults_of(const Results *results, const EditDraft *draft) {
    g_autoptr(Breaks) breaks = breaks_new(results);
    g_autoptr(GPtrArray) items = work_list_of_upgrade(results, breaks);
    GPtrArray *faults = g_ptr_array_new_with_free_func(fault_free);
    EACH (WorkItem, item, items)
        if (item->kind != WORK_BENIGN)
            g_ptr_array_add(faults, fault_new(item));
    if (!draft)
        return faults;
    EACH (Fault, fault, faults)
        draft_move_back(draft, fault);
    for (guint i = faults->len; i-- > 0;)
        if (repeats_a_replay(faults->pdata[i], faults))
            g_ptr_array_remove_index(faults, i);
    return faults;
}

GPtrArray *faults_on_old_paddle(Results *results, const EditDraft *draft) {
    const char *to = results->info.to;
    results->info.to = edited_label(results->info.from);
    GPtrArray *faults = faults_of(results, draft);
    g_autoptr(Breaks) breaks = breaks_new(results);
    EACH (Cell, cell, breaks->untested) {
        g_autofree char *id = cell_id(cell);
        g_ptr_array_add(
            faults, NEW(Fault, .headline = "it is no longer run", .cases = texts_append(NULL, id)));
    }
    results->info.to = to;
    return faults;
}

void add_green_cases(const Results *results, GHashTable *green) {
    g_autoptr(Breaks) breaks = breaks_new(results);
    g_autoptr(GHashTable) others = table_by_string(NULL);
    EACH (Break, broken, breaks->breaks)
        EACH (Cell, cell, broken->cases)
            g_hash_table_add(others, cell_id(cell));
    EACH (Cell, cell, breaks->untested)
        g_hash_table_add(others, cell_id(cell));
    EACH (Cell, cell, breaks->passed) {
        g_autofree char *id = cell_id(cell);
        if (!g_hash_table_contains(others, id))
            g_hash_table_add(green, (char *)g_intern_string(id));
    }
}

/* No process, and no file that a case has written, may come over from an earlier run. */
static bool start_afresh(Session *first) {
    runner_free(first->runner);
    visits_clear(true);
    first->runner = runner_new(settings_are_traced(&first->plan->settings), &first->error);
    return first->runner != NULL;
}

static void run_and_examine(Session *session, const char *folder) {
    const Plan *plan = session->plan;
    RunInfo info = describe_run(plan);
    session->sinks.results = results_new(&info);
    g_autoptr(Record) record = session->sinks.record = record_open(folder, &info, &session->error);
    if (!record)
        return;
    session->tasks = plan_tasks(plan, plan->files);
    steps_mark_needed(plan, session->tasks);
    servers_choose(plan, session->tasks, runner_is_traced(session->runner));
    runner_run(session->runner, plan, session->tasks, &session->options, session->sinks,
               &session->error);
    upgrade_examine_edited(session);
    session->sinks.record = NULL;
}

Results *edited_run(Session *first, const EditDraft *draft, const char *folder) {
    if (!start_afresh(first))
        return NULL;
    Interpreter *old = first->plan->interpreters->pdata[0];
    Interpreter edited = *old;
    edited.label = edited_label(old->label);
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    g_ptr_array_extend(columns, first->plan->interpreters, NULL, NULL);
    g_ptr_array_add(columns, &edited);
    PlanRequest request = {.settings = first->plan->settings,
                           .interpreters = columns,
                           .failed_in = first->plan->failed_in};
    request.settings.changed = request.settings.run.fail_fast = false;
    trees_overlay(draft->overlays, old->label);
    g_autoptr(Session) session = session_new(&request, first->runner, &first->error);
    if (session) {
        g_hash_table_unref(session->unexplained);
        session->unexplained = g_hash_table_ref(first->unexplained);
        session->plan->rewrites = draft->rewrites;
        session->sinks.observer = first->sinks.observer;
        run_and_examine(session, folder);
        first->error = g_steal_pointer(&session->error);
    }
    trees_overlay(NULL, NULL);
    return session && session_is_sound(first) ? g_steal_pointer(&session->sinks.results) : NULL;
}
