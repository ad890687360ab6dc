#include "exec/errand.h"

#include "base/list.h"
#include "exec/request.h"
#include "exec/system.h"

struct Errand {
    Session *session;
    Channel *caller;
    Setup *setup;
    Channel *channel;
    Child *child;
    char *refusal;
    char *failure;
    bool done;
};

static void answer(Channel *caller, const char *key, const char *text) {
    channel_answer(caller, json_pack("{so}", key, json_text(text)));
}

static void on_message(void *data, json_t *message) {
    Errand *errand = data;
    const char *event = json_get_string(message, "event");
    if (g_str_equal(event, "collected")) { /* it says so only to refuse the column */
        errand->refusal = g_strdup(json_get_string(message, "refusal"));
        channel_answer(errand->channel, json_pack("{s[]}", "run"));
    } else if (g_str_equal(event, "result") && !errand->failure) {
        errand->failure = g_strdup(json_get_string(message, "message"));
        channel_answer(errand->channel, NULL);
    } else {
        errand->done |= g_str_equal(event, "done");
        answer(errand->channel, "error", "it works only in a case, not inside irmatrix.run_in");
    }
}

static void on_end(void *data, const ChildEnd *end) {
    Errand *errand = data;
    g_autoptr(GString) output = child_take_output(errand->child);
    child_add_output(errand->session->child, output);
    g_autofree char *stack = request_read_stack(errand->child);
    g_autofree char *words = end->started ? status_words(end->status) : g_strdup("did not start");
    g_autofree char *death = g_strdup_printf("the process in %s %s\n%s",
                                             column_name(errand->setup->column), words, stack);
    if (errand->refusal)
        answer(errand->caller, "skip", errand->refusal);
    else if (errand->failure || !errand->done || end->status != 0)
        answer(errand->caller, "error", errand->failure ? errand->failure : death);
    else
        answer(errand->caller, "column", column_name(errand->setup->column));
}

/* A label names an interpreter before a version does. */
static const Interpreter *find_interpreter(const Setup *caller, const char *paddle) {
    const Interpreter *found = paddle ? NULL : caller->task.python;
    EACH (Interpreter, python, paddle ? caller->plan->interpreters : NULL)
        if (g_str_equal(python->label, paddle) || (!found && g_str_equal(python->version, paddle)))
            found = python;
    return found;
}

static bool launch(Errand *errand, const json_t *message, GError **error) {
    Session *session = errand->session;
    pool_count_need(session->engine->pool, errand->setup, 1);
    errand->channel = channel_open(on_message, errand, error);
    errand->child =
        errand->channel ? child_new(session->engine->pool, on_end, errand, error) : NULL;
    if (!errand->child)
        return false;
    const char *files = child_folder(session->child);
    g_autoptr(json_t) request = request_new(errand->setup, errand->child, errand->channel, files);
    json_object_set_new(request, "call", json_text(files));
    json_object_set(request, "cwd", json_object_get(message, "cwd"));
    return request_send(request, errand->child, errand->setup, 1e6, error);
}

Errand *errand_start(Session *session, Channel *caller, const json_t *message) {
    const Setup *own = session->job->granted;
    const char *paddle = json_get_string(message, "paddle");
    const char *mode_name = json_get_string(message, "mode");
    g_autoptr(GError) error = NULL;
    const Mode *mode = rules_mode(own->plan->rules, mode_name ? mode_name : own->task.mode, &error);
    const Interpreter *python = find_interpreter(own, paddle);
    if (mode && !python) {
        g_autofree char *reason = g_strdup_printf("needs Paddle %s in the same run", paddle);
        answer(caller, "skip", reason);
        return NULL;
    }
    Errand *errand = NULL;
    if (mode) {
        Task task = {own->task.file, python, g_intern_string(mode->name)};
        errand = g_new(Errand, 1);
        *errand = (Errand){session, caller,
                           setup_new(own->plan, &task, own->column.to_static, own->resource)};
        if (launch(errand, message, &error))
            return errand;
        errand_free(errand);
    }
    answer(caller, "error", error->message);
    return NULL;
}

void errand_free(Errand *errand) {
    pool_count_need(errand->session->engine->pool, errand->setup, -1);
    g_clear_pointer(&errand->child, child_free);
    g_clear_pointer(&errand->channel, channel_close);
    setup_unref(errand->setup);
    g_free(errand->refusal);
    g_free(errand->failure);
    g_free(errand);
}
