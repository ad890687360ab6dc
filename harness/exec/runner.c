#include "exec/runner.h"

#include "base/list.h"
#include "exec/cmocka.h"
#include "exec/python.h"
#include "exec/system.h"

enum { TICK_MILLISECONDS = 50, PAUSE_SECONDS = 1 };

static const int stopping_signals[] = {SIGINT, SIGTERM, SIGHUP};

typedef struct {
    Runner *runner;
    int number;
    guint source;
} SignalWatch;

struct Runner {
    Engine engine;
    const Observer *observer;
    double last_tick;
    GPtrArray *sessions;
    SignalWatch watches[G_N_ELEMENTS(stopping_signals)];
    int signal;
    GError *error;
};

static void stop(Runner *runner, const char *why, bool at_once) {
    if (runner->engine.stopped && !at_once)
        return;
    runner->engine.stopped = runner->engine.stopped ? runner->engine.stopped : why;
    EACH (Session, session, runner->sessions)
        if (!session->over)
            child_stop(session->child, at_once);
}

static gboolean on_signal(void *data) {
    const SignalWatch *watch = data;
    Runner *runner = watch->runner;
    const RunOptions *options = runner->engine.options;
    /* The terminal has sent it to the case or the debugger too, and it is theirs to act on. */
    if (watch->number == SIGINT && options && options->debug)
        return G_SOURCE_CONTINUE;
    bool is_second = runner->signal != 0;
    runner->signal = is_second ? runner->signal : watch->number;
    stop(runner, "the run was interrupted", is_second);
    return G_SOURCE_CONTINUE;
}

Runner *runner_new(bool watched, GError **error) {
    Pool *pool = pool_new(watched, error);
    if (!pool)
        return NULL;
    Runner *runner = g_new0(Runner, 1);
    runner->sessions = g_ptr_array_new();
    runner->engine = (Engine){
        .pool = pool,
        .queue = queue_new(pool),
        .refusals = table_by_string(g_free),
        .used_selectors = g_hash_table_new(NULL, NULL),
        .inputs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref)};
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
    queue_free(runner->engine.queue);
    pool_free(runner->engine.pool);
    g_hash_table_unref(runner->engine.refusals);
    g_hash_table_unref(runner->engine.used_selectors);
    g_hash_table_unref(runner->engine.inputs);
    g_ptr_array_unref(runner->sessions);
    for (size_t i = 0; i < G_N_ELEMENTS(stopping_signals); i++)
        g_clear_handle_id(&runner->watches[i].source, g_source_remove);
    g_free(runner);
}

/* After Ctrl-Z, or behind a full pipe, children have been waiting for the runner, not hanging. */
static void forgive_a_pause(Runner *runner) {
    bool paused = seconds_now() - runner->last_tick > PAUSE_SECONDS;
    runner->last_tick = seconds_now();
    EACH (Session, session, paused ? runner->sessions : NULL)
        if (!session->over)
            child_set_limit(session->child, session->limit);
}

static gboolean on_tick(void *data) {
    Runner *runner = data;
    forgive_a_pause(runner);
    g_autoptr(GArray) running = g_array_new(FALSE, FALSE, sizeof(Running));
    EACH (Session, session, runner->sessions) {
        if (session->over)
            continue;
        const Case *one = session->blamed->len == 1 ? session->blamed->pdata[0] : NULL;
        const Setup *setup = session->job->setup;
        Running now = {setup->task.file->path, one ? one->name : "",
                       one ? one->column : setup->column,
                       child_seconds(session->child) - session->entered};
        g_array_append_val(running, now);
    }
    Progress progress = {.running = running};
    ledger_count_files(runner->engine.ledger, &progress);
    if (runner->observer && !runner->engine.options->debug)
        runner->observer->tick(runner->observer->data, &progress);
    return G_SOURCE_CONTINUE;
}

static void start_jobs(Runner *runner) {
    Engine *engine = &runner->engine;
    for (Job *job; !runner->error && (int)runner->sessions->len < engine->options->jobs &&
                   (job = queue_start_next(engine->queue));) {
        Session *session = session_new(engine, job);
        g_ptr_array_add(runner->sessions, session);
        if (!(job->setup->task.file->program ? cmocka_start : python_start)(session,
                                                                            &runner->error))
            session_conclude(session, &(ChildEnd){.leaked = ""});
    }
}

static void reap_sessions(Runner *runner) {
    for (guint i = runner->sessions->len; i-- > 0;) {
        Session *session = runner->sessions->pdata[i];
        if (session->over) {
            queue_release(runner->engine.queue, session->job);
            session_free(g_ptr_array_steal_index(runner->sessions, i));
        }
    }
}

static void check_for_trouble(Runner *runner) {
    Engine *engine = &runner->engine;
    if (runner->error || !ledger_check(engine->ledger, &runner->error) ||
        !pool_check(engine->pool, &runner->error))
        stop(runner, "the run was stopped by an error", false);
    else if (engine->options->fail_fast && ledger_has_red(engine->ledger))
        stop(runner, "--fail-fast stopped the run", false);
}

static void run_loop(Runner *runner) {
    Engine *engine = &runner->engine;
    for (;;) {
        reap_sessions(runner);
        check_for_trouble(runner);
        if (!engine->stopped)
            start_jobs(runner);
        if (!runner->sessions->len && (engine->stopped || queue_is_empty(engine->queue)))
            break;
        g_main_context_iteration(NULL, TRUE);
    }
    for (Job *job; (job = queue_drop_next(engine->queue));)
        engine_abandon(engine, job);
    check_for_trouble(runner);
}

bool runner_run(Runner *runner, const Plan *plan, const GPtrArray *tasks, const RunOptions *options,
                Outlets outlets, GError **error) {
    Engine *engine = &runner->engine;
    engine->options = options;
    engine->ledger = ledger_new(options, outlets);
    engine->stopped = runner->signal ? "the run was interrupted" : NULL;
    runner->observer = outlets.observer;
    int rank = 0;
    for (int round = 0; round < MAX(options->repeat, 1); round++) {
        EACH (Task, task, tasks) {
            g_autoptr(Setup) setup = setup_new(plan, task, NULL, NULL);
            engine_submit(engine, job_new(setup, rank++, round), false);
        }
    }
    runner->last_tick = seconds_now();
    guint ticker = g_timeout_add_full(G_PRIORITY_HIGH, TICK_MILLISECONDS, on_tick, runner, NULL);
    run_loop(runner);
    g_source_remove(ticker);
    g_clear_pointer(&engine->ledger, ledger_free);
    engine->options = NULL;
    if (!runner->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&runner->error));
    return false;
}

int runner_signal(const Runner *runner) {
    return runner->signal;
}

bool runner_used_selector(const Runner *runner, const char *selector) {
    return g_hash_table_contains(runner->engine.used_selectors, selector);
}

GHashTable *runner_inputs(const Runner *runner) {
    return runner->engine.inputs;
}

void runner_parent_inputs(const Runner *runner, GHashTable *paths) {
    pool_inputs(runner->engine.pool, paths);
}

void runner_restart(Runner *runner) {
    pool_restart(runner->engine.pool);
    g_hash_table_remove_all(runner->engine.refusals);
}
