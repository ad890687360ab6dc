#include "runner/follow_up.h"

#include "base/array.h"

enum { MAX_FALSE_STARTS = 3 };

static void note_leak(ActiveJob *active, const ChildEnd *end) {
    if (!*end->leaked || !active->last || child_is_stopping(active->child))
        return;
    g_autofree char *note = g_strconcat(
        "leak: its file left processes running, which were killed: ", end->leaked, NULL);
    recorder_note(active->context->recorder, active->job, active->last, note);
}

/* A teardown that succeeds reports nothing, but an xfail rule for its row must hear of it. */
static void report_clean_rows(const ActiveJob *active, const ChildEnd *end) {
    const Job *job = active->job;
    if (!active->open_class || job->retry || active->context->stopped)
        return;
    bool ran_to_its_end = !end->timed_out && active->step.phase == PHASE_EXIT;
    EACH (PlannedCell, row, job->failing_rows) {
        const char *name = g_intern_string(row->name);
        bool got_past = (ran_to_its_end && (!*name || name == active->open_class)) ||
                        (*name && g_hash_table_contains(active->torn_down, name));
        if (got_past && column_equal(row->column, job->spec->column))
            recorder_add_clean_row(active->context->recorder, job, row);
    }
}

static void give_up(ActiveJob *active, const GPtrArray *cells, Observation observation) {
    EACH (PlannedCell, cell, cells)
        active_job_observe_cell(active, cell, observation);
    if (!cells)
        active_job_observe_row(active, "", observation);
}

static void queue_the_rest(ActiveJob *active, const ChildEnd *end) {
    const Job *job = active->job;
    Job *rest = job_following(job, job->spec);
    rest->false_starts = end->started ? 0 : job->false_starts + 1;
    EACH (PlannedCell, cell, job->cells)
        if (!g_hash_table_contains(active->ended_set, cell))
            g_ptr_array_add(rest->cells, planned_cell_ref(cell));
    if (!job->cells && !active->last)
        g_clear_pointer(&rest->cells, g_ptr_array_unref);
    /* Another process is worth starting only if this one got somewhere. */
    bool got_somewhere =
        end->started ? active->ended->len > 0 : rest->false_starts < MAX_FALSE_STARTS;
    if (end->started && job->replayed) {
        /* Without the cases that came before them, a pass would prove nothing. */
        give_up(active, rest->cells,
                (Observation){VERDICT_NOTRUN,
                              .message = "the retry ended before it came to this case"});
    } else if ((!rest->cells || rest->cells->len) && (got_somewhere || active->context->stopped)) {
        run_context_submit(active->context, rest, true);
        return;
    } else {
        const char *message = end->started ? "its process ended without running it"
                                           : "no process could be started for it";
        give_up(active, rest->cells, (Observation){VERDICT_ERROR, .message = message});
    }
    job_free(rest);
}

/* A case that fails only after a neighbour would pass alone, and be called flaky. So a retry runs
 * all that its process had run, up to the last failure. */
static void choose_retried_cells(const ActiveJob *active, Job *retry) {
    guint count = active->ended->len;
    while (!g_hash_table_contains(active->to_retry, active->ended->pdata[count - 1]))
        count--;
    g_autoptr(GHashTable) retried_classes = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < count; i++) {
        PlannedCell *cell = active->ended->pdata[i];
        g_ptr_array_add(retry->cells, planned_cell_ref(cell));
        if (g_hash_table_contains(active->to_retry, cell))
            g_hash_table_add(retried_classes, (char *)cell->group);
        else
            g_hash_table_add(retry->replayed, cell);
    }
    /* A class's teardown has been judged already, with all its cases, unless one of them failed.
     * Even then it may need those that the retry leaves out, as OpTest's does. */
    for (guint i = 0; i < active->ended->len; i++) {
        const char *group = ((PlannedCell *)active->ended->pdata[i])->group;
        if (i >= count || !g_hash_table_contains(retried_classes, group) ||
            job_replays(active->job, group))
            g_hash_table_add(retry->replayed, (char *)group);
    }
}

static void queue_retry(ActiveJob *active) {
    if (!active->retries_listing && !g_hash_table_size(active->to_retry))
        return;
    Job *retry = job_following(active->job, active->job->spec);
    retry->retry++;
    g_clear_pointer(&retry->replayed, g_hash_table_unref);
    if (active->retries_listing) {
        g_clear_pointer(&retry->cells, g_ptr_array_unref);
    } else {
        retry->replayed = g_hash_table_new(NULL, NULL);
        choose_retried_cells(active, retry);
    }
    run_context_submit(active->context, retry, true);
}

static void queue_with_less_shared(const ActiveJob *active) {
    const Job *job = active->job;
    g_autoptr(ProcessSpec) spec =
        process_spec_sharing(job->spec, g_strv_length(job->spec->task.shared) - 1);
    Job *again = job_following(job, spec);
    g_ptr_array_unref(again->cells);
    again->cells = job->cells ? g_ptr_array_ref(job->cells) : NULL;
    run_context_submit(active->context, again, true);
}

void follow_up(ActiveJob *active, const ChildEnd *end) {
    if (active->cannot_share) {
        queue_with_less_shared(active);
        active->over = true;
        return;
    }
    note_leak(active, end);
    report_clean_rows(active, end);
    queue_the_rest(active, end);
    queue_retry(active);
    active->over = true;
}
