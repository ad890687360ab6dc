#include "runner/active_job.h"

#include "base/array.h"
#include "runner/process/system.h"

enum { TRACING_SLOWDOWN = 5 };

ActiveJob *active_job_new(RunContext *context, Job *job) {
    ActiveJob *active = g_new(ActiveJob, 1);
    *active = (ActiveJob){context,
                          job,
                          .step.cells = planned_cells_new(),
                          .ended = g_ptr_array_new(),
                          .ended_set = g_hash_table_new(NULL, NULL),
                          .to_retry = g_hash_table_new(NULL, NULL),
                          .torn_down = g_hash_table_new(NULL, NULL)};
    return active;
}

void active_job_free(ActiveJob *active) {
    visit_end(active->visit);
    recorder_add_files(active->context->recorder, active->job, active->visit);
    run_context_close(active->context, active->job,
                      active->child ? child_seconds(active->child) : 0);
    if (active->child)
        run_context_trace_child(active->context, active->job->spec, active->child);
    run_context_trace_tree(active->context, active->job->spec, active->visit);
    g_clear_pointer(&active->child, child_free);
    visit_free(active->visit);
    job_free(active->job);
    g_free(active->step.description);
    g_free(active->step.row);
    g_ptr_array_unref(active->step.cells);
    g_ptr_array_unref(active->ended);
    g_hash_table_unref(active->ended_set);
    g_hash_table_unref(active->to_retry);
    g_hash_table_unref(active->torn_down);
    g_clear_pointer(&active->last, planned_cell_unref);
    g_free(active);
}

static void set_last(ActiveJob *active, const PlannedCell *cell) {
    g_clear_pointer(&active->last, planned_cell_unref);
    active->last = planned_cell_ref(cell);
}

static void observe_cell(ActiveJob *active, PlannedCell *cell, Observation observation,
                         const GString *output) {
    if (!g_hash_table_add(active->ended_set, cell))
        return;
    g_ptr_array_add(active->ended, cell);
    set_last(active, cell);
    /* A class whose cases all skip is neither set up nor torn down. */
    if (observation.phase == PHASE_CASE && observation.verdict != VERDICT_SKIP) {
        if (active->open_class && active->open_class != cell->group)
            g_hash_table_add(active->torn_down, (char *)active->open_class);
        active->open_class = cell->group;
    }
    if (recorder_add(active->context->recorder, active->job, cell, observation, output, true))
        g_hash_table_add(active->to_retry, cell);
}

/* Of the rows, only that of a file which could not be listed is tried again. */
static void observe_row(ActiveJob *active, const char *name, Observation observation,
                        const GString *output) {
    if (*name && job_replays(active->job, g_intern_string(name)))
        return;
    g_autoptr(PlannedCell) row = resolve_row(active->job->spec, name);
    set_last(active, row);
    active->retries_listing |= recorder_add(active->context->recorder, active->job, row,
                                            observation, output, !active->job->cells);
}

void active_job_observe_cell(ActiveJob *active, PlannedCell *cell, Observation observation) {
    observe_cell(active, cell, observation, NULL);
}

void active_job_observe_row(ActiveJob *active, const char *name, Observation observation) {
    observe_row(active, name, observation, NULL);
}

void active_job_begin_step(ActiveJob *active, Phase phase, const char *description,
                           const char *row) {
    Step *step = &active->step;
    active_job_rename_step(active, phase, description);
    g_free(step->row);
    step->row = g_strdup(row);
    g_ptr_array_set_size(step->cells, 0);
    step->answer = NULL;
    step->began = child_seconds(active->child);
    step->limit = active->job->spec->timeout;
    /* A class's teardown gets as long as its last case. */
    if (row && *row && active->last)
        step->limit = MAX(step->limit, active->last->timeout);
    child_set_limit(active->child, step->limit);
}

void active_job_add_cell(ActiveJob *active, PlannedCell *cell) {
    Step *step = &active->step;
    bool is_alone = !step->cells->len && !step->row;
    bool is_slowed = active->job->check.is_traced || active->job->spec->task.is_followed;
    double limit = cell->timeout * (is_slowed ? TRACING_SLOWDOWN : 1);
    step->limit = is_alone ? limit : MAX(step->limit, limit);
    g_ptr_array_add(step->cells, planned_cell_ref(cell));
    child_set_limit(active->child, step->limit);
}

void active_job_rename_step(ActiveJob *active, Phase phase, const char *description) {
    g_free(active->step.description);
    active->step.description = g_strdup(description);
    active->step.phase = phase;
}

bool active_job_start_in_foreground(ActiveJob *active, const char *folder, GPtrArray *command,
                                    char **environment, GError **error) {
    char **wrapper = active->context->options->wrapper;
    for (int i = 0; wrapper && wrapper[i]; i++)
        g_ptr_array_insert(command, i, g_strdup(wrapper[i]));
    return child_start_in_foreground(active->child, folder, array_vector(command), environment,
                                     active->visit, error);
}

void active_job_observe(ActiveJob *active, Observation observation, const GString *output) {
    const Step *step = &active->step;
    g_autoptr(GString) taken = output ? NULL : child_take_output(active->child);
    output = output ? output : taken;
    observation.phase = step->phase;
    observation.answer = step->answer;
    observation.seconds = MAX(child_seconds(active->child) - step->began, 1e-6);
    if (step->row && (verdict_is_red(observation.verdict) || !step->cells->len))
        observe_row(active, step->row, observation, output);
    EACH (PlannedCell, cell, step->cells)
        observe_cell(active, cell, observation, output);
    active_job_begin_step(active, PHASE_TEARDOWN, "the time between cases", "");
}

void active_job_observe_death(ActiveJob *active, const ChildEnd *end, const char *stack,
                              GArray *frames) {
    if (!end->started || (active->context->stopped && !end->timed_out))
        return;
    g_autofree char *cause =
        end->timed_out ? g_strdup_printf("passed its time limit of %g s", active->step.limit)
                       : status_words(end->status);
    g_autofree char *message = g_strdup_printf("the process %s during %s%s%s", cause,
                                               active->step.description, *stack ? "\n" : "", stack);
    Verdict verdict = end->timed_out ? VERDICT_TIMEOUT : VERDICT_CRASH;
    active_job_observe(active, (Observation){verdict, .message = message, .frames = frames}, NULL);
}
