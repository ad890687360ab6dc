#include "runner/runner.h"

#include "base/array.h"
#include "base/broken_pipe.h"
#include "base/files.h"
#include "runner/adapters/adapter.h"
#include "runner/job_visit.h"
#include "runner/process/system.h"
#include "runner/step_gate.h"
#include "trees/keeper_link.h"

enum { TICK_MILLISECONDS = 50, PAUSE_SECONDS = 1 };

static const int stopping_signals[] = {SIGINT, SIGTERM, SIGHUP};

typedef struct {
    Runner *runner;
    int number;
    guint source;
} SignalWatch;

struct Runner {
    RunContext context;
    const Observer *observer;
    double last_tick;
    GPtrArray *active_jobs;
    SignalWatch watches[G_N_ELEMENTS(stopping_signals)];
    int signal;
    GError *error;
};

static void stop(Runner *runner, const char *why, bool at_once) {
    if (runner->context.stopped && !at_once)
        return;
    runner->context.stopped = runner->context.stopped ? runner->context.stopped : why;
    EACH (ActiveJob, active, runner->active_jobs)
        if (!active->over)
            child_stop(active->child, at_once);
}

static gboolean on_signal(void *data) {
    const SignalWatch *watch = data;
    Runner *runner = watch->runner;
    const RunOptions *options = runner->context.options;
    /* The terminal has sent it to the case or the debugger too, and it is theirs to act on. */
    if (watch->number == SIGINT && options && options->debug)
        return G_SOURCE_CONTINUE;
    bool is_second = runner->signal != 0;
    runner->signal = is_second ? runner->signal : watch->number;
    stop(runner, "the run was interrupted", is_second);
    return G_SOURCE_CONTINUE;
}

static bool server_is_ready(void *pool, const ProcessSpec *spec) {
    return pool_warm(pool, spec);
}

static bool server_is_warming(void *pool, const ProcessSpec *spec) {
    return pool_is_warming(pool, spec);
}

static void count_server_need(void *pool, const ProcessSpec *spec, int change) {
    pool_count_need(pool, spec, change);
}

static GHashTable *traces_new(void) {
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)trace_unref);
}

Runner *runner_new(bool is_traced, GError **error) {
    Pool *pool = pool_new(is_traced, error);
    if (!pool)
        return NULL;
    Runner *runner = g_new0(Runner, 1);
    runner->active_jobs = g_ptr_array_new();
    ServerHooks servers = {server_is_ready, server_is_warming, count_server_need, pool};
    runner->context = (RunContext){.pool = pool,
                                   .queue = queue_new(servers),
                                   .unsupported_reasons = table_by_string(g_free),
                                   .written = table_by_string(NULL),
                                   .traces = is_traced ? traces_new() : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(stopping_signals); i++) {
        SignalWatch *watch = &runner->watches[i];
        *watch = (SignalWatch){runner, stopping_signals[i]};
        struct sigaction inherited;
        sigaction(watch->number, NULL, &inherited);
        if (watch->number != SIGHUP || inherited.sa_handler != SIG_IGN) /* as under nohup */
            watch->source = g_unix_signal_add(watch->number, on_signal, watch);
    }
    return runner;
}

void runner_free(Runner *runner) {
    queue_free(runner->context.queue);
    pool_free(runner->context.pool);
    g_hash_table_unref(runner->context.unsupported_reasons);
    g_hash_table_unref(runner->context.written);
    g_clear_pointer(&runner->context.traces, g_hash_table_unref);
    g_ptr_array_unref(runner->active_jobs);
    for (size_t i = 0; i < G_N_ELEMENTS(stopping_signals); i++)
        g_clear_handle_id(&runner->watches[i].source, g_source_remove);
    g_free(runner);
}

/* After Ctrl-Z, or behind a full pipe, children have been waiting for the runner, not hanging. */
static void restart_limits_after_pause(Runner *runner) {
    bool paused = seconds_now() - runner->last_tick > PAUSE_SECONDS;
    runner->last_tick = seconds_now();
    if (!paused)
        return;
    EACH (ActiveJob, active, runner->active_jobs)
        if (!active->over)
            child_set_limit(active->child, active->step.limit);
}

static gboolean on_tick(void *data) {
    Runner *runner = data;
    restart_limits_after_pause(runner);
    g_autoptr(GArray) running = g_array_new(FALSE, FALSE, sizeof(Running));
    EACH (ActiveJob, active, runner->active_jobs) {
        if (active->over)
            continue;
        const PlannedCell *cell =
            active->step.cells->len == 1 ? active->step.cells->pdata[0] : NULL;
        const ProcessSpec *spec = active->job->spec;
        Running now = {
            spec->task.file->path, cell ? cell->name : "", cell ? cell->column : spec->column,
            child_seconds(active->child) - active->step.began, active->job->check.replay != NULL};
        g_array_append_val(running, now);
    }
    Progress progress = {.running = running};
    recorder_count_files(runner->context.recorder, &progress);
    if (runner->observer && !runner->context.options->debug)
        runner->observer->tick(runner->observer->data, &progress);
    return G_SOURCE_CONTINUE;
}

static void start_jobs(Runner *runner) {
    RunContext *context = &runner->context;
    for (Job *job;
         !runner->error && (job = queue_start_next(context->queue, context->options->jobs));) {
        ActiveJob *active = active_job_new(context, job);
        active->visit = job_visit_begin(job, context->options->list_only);
        g_ptr_array_add(runner->active_jobs, active);
        active->cannot_share = !job_visit_may_share(active);
        if (active->cannot_share ||
            !adapter_for(job->spec->task.file->kind)(active, &runner->error))
            follow_up(active, &(ChildEnd){.leaked = ""});
        else if (job->effective_spec->uses_cuda && queue_has_like(context->queue, job))
            pool_start_ahead(context->pool, job->effective_spec);
    }
}

static void free_finished_jobs(Runner *runner) {
    for (guint i = runner->active_jobs->len; i-- > 0;) {
        ActiveJob *active = runner->active_jobs->pdata[i];
        if (active->over) {
            queue_release(runner->context.queue, active->job);
            active_job_free(g_ptr_array_steal_index(runner->active_jobs, i));
        }
    }
}

static void check_for_trouble(Runner *runner) {
    RunContext *context = &runner->context;
    if (runner->error || !keeper_check(&runner->error) ||
        !recorder_check(context->recorder, &runner->error) ||
        !pool_check(context->pool, &runner->error))
        stop(runner, "the run was stopped by an error", false);
    else if (broken_pipe_seen())
        stop(runner, "the run was stopped because its output was closed", false);
    else if (context->options->fail_fast && recorder_has_red(context->recorder))
        stop(runner, "--fail-fast stopped the run", false);
}

static void run_loop(Runner *runner, StepGate *gate) {
    RunContext *context = &runner->context;
    for (;;) {
        free_finished_jobs(runner);
        check_for_trouble(runner);
        if (!context->stopped) {
            step_gate_release(gate);
            start_jobs(runner);
        }
        if (!runner->active_jobs->len && (context->stopped || queue_is_empty(context->queue)))
            break;
        g_main_context_iteration(NULL, TRUE);
    }
    for (Job *job; (job = queue_drop_next(context->queue));)
        run_context_abandon(context, job);
    step_gate_free(gate);
    pool_end_spares(context->pool);
    check_for_trouble(runner);
}

bool runner_run(Runner *runner, const Plan *plan, const GPtrArray *tasks, const RunOptions *options,
                ResultSinks sinks, GError **error) {
    RunContext *context = &runner->context;
    context->options = options;
    context->began = trace_clock();
    context->recorder = recorder_new(options, sinks);
    context->matches = sinks.matches;
    context->stopped = runner->signal ? "the run was interrupted" : NULL;
    runner->observer = sinks.observer;
    StepGate *gate = step_gate_new(context, sinks);
    int rank = 0;
    for (int round = 0; round < MAX(options->repeat, 1); round++) {
        EACH (Task, task, tasks) {
            g_autoptr(ProcessSpec) spec = process_spec_new(plan, task, NULL, NULL);
            step_gate_submit(gate, job_new(spec, rank++, round));
        }
    }
    runner->last_tick = seconds_now();
    guint ticker = g_timeout_add_full(G_PRIORITY_HIGH, TICK_MILLISECONDS, on_tick, runner, NULL);
    run_loop(runner, gate);
    g_source_remove(ticker);
    g_clear_pointer(&context->recorder, recorder_free);
    context->options = NULL;
    if (!runner->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&runner->error));
    return false;
}

char *runner_make_folder(Runner *runner, GError **error) {
    g_autofree char *path = pool_fresh_path(runner->context.pool);
    return folder_make(path, error) ? g_steal_pointer(&path) : NULL;
}

char *runner_cov_folder(const Runner *runner) {
    return run_context_cov_folder(&runner->context);
}

int runner_signal(const Runner *runner) {
    return runner->signal || !broken_pipe_seen() ? runner->signal : SIGPIPE;
}

void runner_warm(Runner *runner, const Plan *plan, const Task *task) {
    g_autoptr(ProcessSpec) spec = process_spec_new(plan, task, NULL, NULL);
    if (!spec->resource_rule)
        pool_warm(runner->context.pool, spec);
}

bool runner_is_traced(const Runner *runner) {
    return runner->context.traces != NULL;
}

GHashTable *runner_take_traces(Runner *runner) {
    GHashTable *traces = runner->context.traces;
    runner->context.traces = traces ? traces_new() : NULL;
    return traces ? traces : traces_new();
}

GPtrArray *runner_sharing_notes(const Runner *runner) {
    return pool_notes(runner->context.pool);
}

void runner_refresh(Runner *runner) {
    g_hash_table_unref(runner_take_traces(runner));
    if (pool_retire_outdated(runner->context.pool))
        g_hash_table_remove_all(runner->context.unsupported_reasons);
}
