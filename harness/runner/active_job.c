#include "runner/active_job.h"

#include "base/array.h"
#include "runner/process/system.h"

enum { MAX_FALSE_STARTS = 3 };

void run_context_submit(RunContext *context, Job *job, bool urgent) {
    recorder_open_job(context->recorder, job);
    queue_add(context->queue, job, urgent);
}

void run_context_abandon(RunContext *context, Job *job) {
    Ending ending = {VERDICT_NOTRUN, context->stopped, .may_retry = true};
    EACH (PlannedCell, cell, job->cases)
        recorder_add(context->recorder, job, cell, &ending);
    if (!job->cases) {
        g_autoptr(PlannedCell) row = resolve_row(job->spec, "");
        recorder_add(context->recorder, job, row, &ending);
    }
    recorder_close_job(context->recorder, job, 0);
    job_free(job);
}

ActiveJob *active_job_new(RunContext *context, Job *job) {
    ActiveJob *active = g_new(ActiveJob, 1);
    *active = (ActiveJob){context, job, .blamed = planned_cells_new(),
                          .ended = g_hash_table_new(NULL, NULL), .green_groups = g_ptr_array_new()};
    return active;
}

void active_job_free(ActiveJob *active) {
    recorder_close_job(active->context->recorder, active->job,
                       active->child ? child_seconds(active->child) : 0);
    g_clear_pointer(&active->child, child_free);
    job_free(active->job);
    g_free(active->during);
    g_free(active->row);
    g_ptr_array_unref(active->blamed);
    g_hash_table_unref(active->ended);
    g_clear_pointer(&active->last_ended, planned_cell_unref);
    g_ptr_array_unref(active->green_groups);
    g_free(active);
}

static Job *retry_job(ActiveJob *active) {
    if (!active->retry) {
        active->retry = job_following(active->job, active->job->spec);
        active->retry->retry++;
        if (!active->retry->judged_groups)
            active->retry->judged_groups = g_ptr_array_new();
    }
    return active->retry;
}

static void end_case(ActiveJob *active, PlannedCell *cell, Ending ending) {
    if (!g_hash_table_add(active->ended, cell))
        return;
    g_clear_pointer(&active->last_ended, planned_cell_unref);
    active->last_ended = planned_cell_ref(cell);
    ending.may_retry = !cell->settled;
    if (recorder_add(active->context->recorder, active->job, cell, &ending))
        g_ptr_array_add(retry_job(active)->cases, planned_cell_ref(cell));
    else if (!g_ptr_array_find(active->green_groups, cell->group, NULL))
        g_ptr_array_add(active->green_groups, (char *)cell->group);
}

/* Of the rows that belong to no case, only a file that could not be listed is tried again. */
void active_job_end_row(ActiveJob *active, const char *name, Ending ending) {
    if (array_has_string(active->job->judged_groups, name))
        return;
    g_clear_pointer(&active->last_ended, planned_cell_unref);
    active->last_ended = resolve_row(active->job->spec, name);
    ending.may_retry = !active->job->cases;
    if (recorder_add(active->context->recorder, active->job, active->last_ended, &ending))
        g_clear_pointer(&retry_job(active)->cases, g_ptr_array_unref);
}

void active_job_settle(ActiveJob *active, PlannedCell *cell, Verdict verdict, const char *message) {
    end_case(active, cell, (Ending){verdict, message});
}

void active_job_enter(ActiveJob *active, const char *during, const char *row) {
    active_job_rename_scope(active, during);
    g_free(active->row);
    active->row = g_strdup(row);
    g_ptr_array_set_size(active->blamed, 0);
    active->entered = child_seconds(active->child);
    active->limit = active->job->spec->timeout;
    /* A class's teardown gets as long as its last case. */
    if (row && *row && active->last_ended)
        active->limit = MAX(active->limit, active->last_ended->timeout);
    child_set_limit(active->child, active->limit);
    /* Retried alone, a case cannot satisfy a teardown that needs its neighbours, as OpTest's does.
     */
    if (active->retry && row && *row && array_has_string(active->green_groups, row))
        g_ptr_array_add(active->retry->judged_groups, (char *)g_intern_string(row));
}

void active_job_blame(ActiveJob *active, PlannedCell *cell) {
    bool is_alone = !active->blamed->len && !active->row;
    active->limit = is_alone ? cell->timeout : MAX(active->limit, cell->timeout);
    g_ptr_array_add(active->blamed, planned_cell_ref(cell));
    child_set_limit(active->child, active->limit);
}

void active_job_rename_scope(ActiveJob *active, const char *during) {
    g_free(active->during);
    active->during = g_strdup(during);
}

bool active_job_start_in_foreground(ActiveJob *active, const char *folder, GPtrArray *command,
                                    char **environment, GError **error) {
    char **wrapper = active->context->options->wrapper;
    for (int i = 0; wrapper && wrapper[i]; i++)
        g_ptr_array_insert(command, i, g_strdup(wrapper[i]));
    return child_start_in_foreground(active->child, folder, array_vector(command), environment,
                                     error);
}

void active_job_report(ActiveJob *active, Ending ending) {
    g_autoptr(GString) output = ending.output ? NULL : child_take_output(active->child);
    ending.output = output ? output : ending.output;
    ending.seconds = MAX(child_seconds(active->child) - active->entered, 1e-6);
    if (active->row && (verdict_is_red(ending.verdict) || !active->blamed->len))
        active_job_end_row(active, active->row, ending);
    EACH (PlannedCell, cell, active->blamed)
        end_case(active, cell, ending);
    active_job_enter(active, "the time between cases", "");
}

void active_job_report_death(ActiveJob *active, const ChildEnd *end, const char *stack, int line) {
    if (!end->started || (active->context->stopped && !end->timed_out))
        return;
    g_autofree char *cause = end->timed_out
                                 ? g_strdup_printf("passed its time limit of %g s", active->limit)
                                 : status_words(end->status);
    g_autofree char *message = g_strdup_printf("the process %s during %s%s%s", cause,
                                               active->during, *stack ? "\n" : "", stack);
    active_job_report(active,
                      (Ending){end->timed_out ? VERDICT_TIMEOUT : VERDICT_CRASH, message, line});
}

static void queue_the_rest(ActiveJob *active, const ChildEnd *end) {
    Job *job = active->job;
    Job *rest = job_following(job, job->spec);
    rest->false_starts = end->started ? 0 : job->false_starts + 1;
    EACH (PlannedCell, cell, job->cases)
        if (!g_hash_table_contains(active->ended, cell))
            g_ptr_array_add(rest->cases, planned_cell_ref(cell));
    bool unlisted = !job->cases && !active->last_ended;
    if (unlisted)
        g_clear_pointer(&rest->cases, g_ptr_array_unref);
    /* Another process is worth starting only if this one got somewhere. */
    bool got_somewhere =
        end->started ? g_hash_table_size(active->ended) > 0 : rest->false_starts < MAX_FALSE_STARTS;
    if ((unlisted || rest->cases->len) && (got_somewhere || active->context->stopped)) {
        run_context_submit(active->context, rest, true);
        return;
    }
    const char *message = end->started ? "its process ended without running it"
                                       : "no process could be started for it";
    EACH (PlannedCell, cell, rest->cases)
        active_job_settle(active, cell, VERDICT_ERROR, message);
    if (unlisted)
        active_job_end_row(active, "", (Ending){VERDICT_ERROR, message});
    job_free(rest);
}

void active_job_conclude(ActiveJob *active, const ChildEnd *end) {
    if (*end->leaked && active->last_ended && !child_is_stopping(active->child)) {
        g_autofree char *note = g_strconcat(
            "leak: its file left processes running, which were killed: ", end->leaked, NULL);
        recorder_note(active->context->recorder, active->job, active->last_ended, note);
    }
    queue_the_rest(active, end);
    if (active->retry)
        run_context_submit(active->context, g_steal_pointer(&active->retry), true);
    active->over = true;
}
