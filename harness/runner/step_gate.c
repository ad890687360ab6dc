#include "runner/step_gate.h"

#include "base/array.h"
#include "base/text.h"
#include "plan/selection.h"
#include "plan/steps.h"

struct StepGate {
    RunContext *context;
    ResultSinks sinks;
    GPtrArray *held;
    guint files_done; /* when the held jobs were last looked at */
};

StepGate *step_gate_new(RunContext *context, ResultSinks sinks) {
    return NEW(StepGate, .context = context, .sinks = sinks, .held = g_ptr_array_new(),
               .files_done = G_MAXUINT);
}

void step_gate_free(StepGate *gate) {
    EACH (Job, job, gate->held) {
        pool_count_need(gate->context->pool, job->spec, -1);
        run_context_abandon(gate->context, job);
    }
    g_ptr_array_unref(gate->held);
    g_free(gate);
}

void step_gate_submit(StepGate *gate, Job *job) {
    const ProcessSpec *spec = job->spec;
    if (!spec->task.file->after || gate->context->options->list_only ||
        resolve_file_disable(spec) || !selection_may_pick(spec->plan, &spec->task)) {
        run_context_submit(gate->context, job, false);
        return;
    }
    recorder_open_job(gate->context->recorder, job);
    pool_count_need(gate->context->pool, spec, 1); /* or its fork server would end meanwhile */
    g_ptr_array_add(gate->held, job);
}

static bool is_in_column(const Cell *cell, const Task *task) {
    return cell->column.mode == task->mode &&
           (!cell->column.paddle || !task->python || cell->column.paddle == task->python->label);
}

/* What a task gets in place of running; a pass if the file is no obstacle. A file that ran to its
 * end and only computed other values is none, or that would hide what breaks behind it. */
static Observation obstacle_of(const Results *results, const TestFile *file, const Task *task) {
    const Cell *green = NULL;
    bool has_passed = false;
    EACH (Cell, cell, results->cells) {
        if (cell->file != file->path || !is_in_column(cell, task))
            continue;
        if (cell->differs || verdict_is_pass(attempt_observed(&cell->outcome)))
            has_passed = true;
        else if (!results_is_red(results, cell))
            green = cell;
        else
            return (Observation){.verdict = VERDICT_NOTRUN,
                                 .message = text_interned("it comes after %s, which %s", file->path,
                                                          cell->outcome.verdict == VERDICT_NOTRUN
                                                              ? "did not run"
                                                              : "failed")};
    }
    if (has_passed)
        return (Observation){.verdict = VERDICT_PASS};
    if (green)
        return (Observation){.verdict = VERDICT_SKIP,
                             .message =
                                 text_interned("it comes after %s, whose verdict is %s", file->path,
                                               verdict_name(green->outcome.verdict))};
    return (Observation){.verdict = VERDICT_NOTRUN,
                         .message = text_interned(
                             "it comes after %s, which has no case in this column", file->path)};
}

static void keep_out(RunContext *context, Job *job, Observation obstacle) {
    CaseKind kind = job->spec->task.file->kind;
    CollectedCase only = collection_only_case(case_kind_name(kind));
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    g_autoptr(GPtrArray) cells = NULL;
    g_ptr_array_add(cases, &only);
    if (case_kind_is_step(kind)) {
        g_autoptr(GPtrArray) selected =
            selection_cases(job->spec->plan, &job->spec->task, cases, context->matches);
        cells = resolve_cases(job->spec, selected);
    } else {
        cells = planned_cells_new();
        g_ptr_array_add(cells, resolve_row(job->spec, ""));
    }
    EACH (PlannedCell, cell, cells)
        recorder_add(context->recorder, job, cell, obstacle, NULL, false);
    run_context_close(context, job, 0);
    job_free(job);
}

/* False while it has to wait. */
static bool settle(StepGate *gate, Job *job) {
    RunContext *context = gate->context;
    GHashTable *passed = gate->sinks.passed_steps;
    const Task *task = &job->spec->task;
    g_autoptr(GPtrArray) files = steps_before(job->spec->plan, task);
    EACH (TestFile, file, files)
        if (!g_hash_table_contains(passed, steps_key(file, task)) &&
            recorder_is_open(context->recorder, file))
            return false;
    EACH (TestFile, file, files) {
        char *key = (char *)steps_key(file, task);
        if (!g_hash_table_contains(passed, key)) {
            Observation obstacle = obstacle_of(gate->sinks.results, file, task);
            if (obstacle.verdict != VERDICT_PASS) {
                obstacle.blocked_by = file->path;
                pool_count_need(context->pool, job->spec, -1);
                keep_out(context, job, obstacle);
                return true;
            }
            g_hash_table_add(passed, key);
        }
    }
    queue_add(context->queue, job, true);
    pool_count_need(context->pool, job->spec, -1);
    return true;
}

static guint count_files_done(const StepGate *gate) {
    Progress progress = {0};
    recorder_count_files(gate->context->recorder, &progress);
    return progress.files_done;
}

void step_gate_release(StepGate *gate) {
    while (gate->held->len && gate->files_done != count_files_done(gate)) {
        gate->files_done = count_files_done(gate);
        /* Backwards, since each goes to the head of the queue. */
        for (guint i = gate->held->len; i-- > 0;)
            if (settle(gate, gate->held->pdata[i]))
                g_ptr_array_remove_index(gate->held, i);
    }
}
