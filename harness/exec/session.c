#include "exec/session.h"

#include "base/list.h"
#include "exec/system.h"

enum { MOST_FALSE_STARTS = 3 };

void engine_submit(Engine *engine, Job *job, bool urgent) {
    ledger_open_job(engine->ledger, job);
    queue_add(engine->queue, job, urgent);
}

void engine_abandon(Engine *engine, Job *job) {
    Ending ending = {VERDICT_NOTRUN, engine->stopped, .may_retry = true};
    EACH (Case, one, job->cases)
        ledger_add(engine->ledger, job, one, &ending);
    if (!job->cases) {
        g_autoptr(Case) row = placement_row(job->setup, "");
        ledger_add(engine->ledger, job, row, &ending);
    }
    ledger_close_job(engine->ledger, job, 0);
    job_free(job);
}

Session *session_new(Engine *engine, Job *job) {
    Session *session = g_new(Session, 1);
    *session = (Session){engine, job, .blamed = case_list(), .ended = g_hash_table_new(NULL, NULL),
                         .green_groups = g_ptr_array_new()};
    return session;
}

void session_free(Session *session) {
    ledger_close_job(session->engine->ledger, session->job,
                     session->child ? child_seconds(session->child) : 0);
    g_clear_pointer(&session->child, child_free);
    job_free(session->job);
    g_free(session->during);
    g_free(session->row);
    g_ptr_array_unref(session->blamed);
    g_hash_table_unref(session->ended);
    g_clear_pointer(&session->last_ended, case_unref);
    g_ptr_array_unref(session->green_groups);
    g_free(session);
}

static Job *retry_job(Session *session) {
    if (!session->retry) {
        session->retry = job_following(session->job, session->job->setup);
        session->retry->retry++;
        if (!session->retry->judged_groups)
            session->retry->judged_groups = g_ptr_array_new();
    }
    return session->retry;
}

static void end_case(Session *session, Case *one, Ending ending) {
    if (!g_hash_table_add(session->ended, one))
        return;
    g_clear_pointer(&session->last_ended, case_unref);
    session->last_ended = case_ref(one);
    ending.may_retry = !one->settled;
    if (ledger_add(session->engine->ledger, session->job, one, &ending))
        g_ptr_array_add(retry_job(session)->cases, case_ref(one));
    else if (!g_ptr_array_find(session->green_groups, one->group, NULL))
        g_ptr_array_add(session->green_groups, (char *)one->group);
}

/* Of the rows that belong to no case, only a file that could not be listed is tried again. */
void session_end_row(Session *session, const char *name, Ending ending) {
    if (list_has_string(session->job->judged_groups, name))
        return;
    g_clear_pointer(&session->last_ended, case_unref);
    session->last_ended = placement_row(session->job->setup, name);
    ending.may_retry = !session->job->cases;
    if (ledger_add(session->engine->ledger, session->job, session->last_ended, &ending))
        g_clear_pointer(&retry_job(session)->cases, g_ptr_array_unref);
}

void session_settle(Session *session, Case *one, Verdict verdict, const char *message) {
    end_case(session, one, (Ending){verdict, message});
}

void session_enter(Session *session, const char *during, const char *row) {
    session_rename_scope(session, during);
    g_free(session->row);
    session->row = g_strdup(row);
    g_ptr_array_set_size(session->blamed, 0);
    session->entered = child_seconds(session->child);
    session->limit = session->job->setup->timeout;
    /* A class's teardown gets as long as its last case. */
    if (row && *row && session->last_ended)
        session->limit = MAX(session->limit, session->last_ended->timeout);
    child_set_limit(session->child, session->limit);
    /* Retried alone, a case cannot satisfy a teardown that needs its neighbours, as OpTest's does.
     */
    if (session->retry && row && *row && list_has_string(session->green_groups, row))
        g_ptr_array_add(session->retry->judged_groups, (char *)g_intern_string(row));
}

void session_blame(Session *session, Case *one) {
    bool is_alone = !session->blamed->len && !session->row;
    session->limit = is_alone ? one->timeout : MAX(session->limit, one->timeout);
    g_ptr_array_add(session->blamed, case_ref(one));
    child_set_limit(session->child, session->limit);
}

void session_rename_scope(Session *session, const char *during) {
    g_free(session->during);
    session->during = g_strdup(during);
}

bool session_start_in_foreground(Session *session, const char *folder, GPtrArray *command,
                                 char **environment, GError **error) {
    char **wrapper = session->engine->options->wrapper;
    for (int i = 0; wrapper && wrapper[i]; i++)
        g_ptr_array_insert(command, i, g_strdup(wrapper[i]));
    return child_start_in_foreground(session->child, folder, list_vector(command), environment,
                                     error);
}

void session_report(Session *session, Ending ending) {
    g_autoptr(GString) output = ending.output ? NULL : child_take_output(session->child);
    ending.output = output ? output : ending.output;
    ending.seconds = MAX(child_seconds(session->child) - session->entered, 1e-6);
    if (session->row && (verdict_is_red(ending.verdict) || !session->blamed->len))
        session_end_row(session, session->row, ending);
    EACH (Case, one, session->blamed)
        end_case(session, one, ending);
    session_enter(session, "the time between cases", "");
}

void session_report_death(Session *session, const ChildEnd *end, const char *stack, int line) {
    if (!end->started || (session->engine->stopped && !end->timed_out))
        return;
    g_autofree char *cause = end->timed_out
                                 ? g_strdup_printf("passed its time limit of %g s", session->limit)
                                 : status_words(end->status);
    g_autofree char *message = g_strdup_printf("the process %s during %s%s%s", cause,
                                               session->during, *stack ? "\n" : "", stack);
    session_report(session,
                   (Ending){end->timed_out ? VERDICT_TIMEOUT : VERDICT_CRASH, message, line});
}

static void queue_the_rest(Session *session, const ChildEnd *end) {
    Job *job = session->job;
    Job *rest = job_following(job, job->setup);
    rest->false_starts = end->started ? 0 : job->false_starts + 1;
    EACH (Case, one, job->cases)
        if (!g_hash_table_contains(session->ended, one))
            g_ptr_array_add(rest->cases, case_ref(one));
    bool unlisted = !job->cases && !session->last_ended;
    if (unlisted)
        g_clear_pointer(&rest->cases, g_ptr_array_unref);
    /* Another process is worth starting only if this one got somewhere. */
    bool got_somewhere = end->started ? g_hash_table_size(session->ended) > 0
                                      : rest->false_starts < MOST_FALSE_STARTS;
    if ((unlisted || rest->cases->len) && (got_somewhere || session->engine->stopped)) {
        engine_submit(session->engine, rest, true);
        return;
    }
    const char *message = end->started ? "its process ended without running it"
                                       : "no process could be started for it";
    EACH (Case, one, rest->cases)
        session_settle(session, one, VERDICT_ERROR, message);
    if (unlisted)
        session_end_row(session, "", (Ending){VERDICT_ERROR, message});
    job_free(rest);
}

void session_conclude(Session *session, const ChildEnd *end) {
    if (*end->leaked && session->last_ended && !child_is_doomed(session->child)) {
        g_autofree char *note = g_strconcat(
            "leak: its file left processes running, which were killed: ", end->leaked, NULL);
        ledger_note(session->engine->ledger, session->job, session->last_ended, note);
    }
    queue_the_rest(session, end);
    if (session->retry)
        engine_submit(session->engine, g_steal_pointer(&session->retry), true);
    session->over = true;
}
