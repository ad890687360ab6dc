#include "session/session.h"

#include "base/array.h"
#include "env/cores.h"
#include "plan/servers.h"

static bool choose_options(Session *session, GError **error) {
    const Settings *settings = &session->plan->settings;
    RunOptions *options = &session->options;
    *options = settings->run;
    if (!options->jobs)
        options->jobs = cores_available();
    options->traces_programs |= settings->changed;
    return !settings->wrap || g_shell_parse_argv(settings->wrap, NULL, &options->wrapper, error);
}

Session *session_new(const PlanRequest *request, Runner *runner, GError **error) {
    g_autoptr(Session) session = g_new(Session, 1);
    *session = (Session){.plan = plan_new(request, error),
                         .runner = runner,
                         .unexplained = table_by_string(NULL),
                         .owns_runner = !runner,
                         .sinks.matches = matches_new(),
                         .sinks.passed_steps = g_hash_table_new(NULL, NULL)};
    if (!session->plan || !choose_options(session, error))
        return NULL;
    if (!runner)
        session->runner = runner_new(settings_are_traced(&request->settings), error);
    return session->runner ? g_steal_pointer(&session) : NULL;
}

void session_free(Session *session) {
    if (session->owns_runner)
        g_clear_pointer(&session->runner, runner_free);
    g_clear_pointer(&session->sinks.results, results_free);
    g_hash_table_unref(session->unexplained);
    matches_free(session->sinks.matches);
    g_hash_table_unref(session->sinks.passed_steps);
    g_clear_pointer(&session->tasks, g_ptr_array_unref);
    g_clear_pointer(&session->plan, plan_free);
    g_strfreev(session->options.wrapper);
    g_clear_error(&session->error);
    g_free(session);
}

bool session_is_sound(const Session *session) {
    return !session->error && !runner_signal(session->runner);
}

void session_announce(const Session *session, const char *activity) {
    const Observer *observer = session->sinks.observer;
    if (observer && observer->phase)
        observer->phase(observer->data, g_intern_string(activity));
}

int session_exit(const Session *session) {
    return session->error ? exit_usage(session->error)
                          : EXIT_SIGNALLED + runner_signal(session->runner);
}

Results *session_list(Session *session, const GPtrArray *files) {
    ResultSinks sinks = {.results = results_new(NULL), .matches = session->sinks.matches};
    g_autoptr(GPtrArray) tasks = plan_tasks(session->plan, files);
    servers_choose(session->plan, tasks, runner_is_traced(session->runner));
    RunOptions options = {.jobs = session->options.jobs, .list_only = true};
    if (session_is_sound(session))
        runner_run(session->runner, session->plan, tasks, &options, sinks, &session->error);
    return sinks.results;
}
