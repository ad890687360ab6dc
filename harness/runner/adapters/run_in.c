#include "runner/adapters/run_in.h"

#include "base/array.h"
#include "runner/adapters/driver_request.h"
#include "runner/adapters/driver_result.h"
#include "runner/process/system.h"

struct RunIn {
    ActiveJob *active;
    Channel *caller;
    ProcessSpec *spec;
    Channel *channel;
    Child *child;
    char *unsupported_reason;
    char *failure;
    bool done;
};

static void answer(Channel *caller, const char *key, const char *text) {
    channel_answer(caller, json_pack("{so}", key, json_text(text)));
}

static void on_message(void *data, json_t *message) {
    RunIn *call = data;
    const char *event = json_get_string(message, "event");
    bool blocked = g_str_equal(event, "blocked");
    if (blocked && g_strcmp0(json_get_string(message, "verdict"), "unsupported") == 0 &&
        !call->unsupported_reason)
        call->unsupported_reason = g_strdup(json_get_string(message, "message"));
    else if ((blocked || g_str_equal(event, "result")) && !call->failure)
        call->failure = g_strdup(json_get_string(message, "message"));
    call->done |= g_str_equal(event, "done");
    answer(call->channel, "error", "it works only in a case, not inside irmatrix.run_in");
}

static void on_end(void *data, const ChildEnd *end) {
    RunIn *call = data;
    g_autoptr(GString) output = child_take_output(call->child);
    child_add_output(call->active->child, output);
    g_autofree char *stack = driver_stack_read(call->child);
    g_autofree char *words = end->started ? status_words(end->status) : g_strdup("did not start");
    g_autofree char *death =
        g_strdup_printf("the process in %s %s\n%s", column_name(call->spec->column), words, stack);
    if (call->unsupported_reason)
        answer(call->caller, "skip", call->unsupported_reason);
    else if (call->failure || !call->done || end->status != 0)
        answer(call->caller, "error", call->failure ? call->failure : death);
    else
        answer(call->caller, "column", column_name(call->spec->column));
}

/* A label names an interpreter before a version does. */
static const Interpreter *find_interpreter(const ProcessSpec *caller, const char *paddle) {
    if (!paddle)
        return caller->task.python;
    const Interpreter *found = NULL;
    EACH (Interpreter, python, caller->plan->interpreters)
        if (g_str_equal(python->label, paddle) || (!found && g_str_equal(python->version, paddle)))
            found = python;
    return found;
}

static bool launch(RunIn *call, const json_t *message, GError **error) {
    ActiveJob *active = call->active;
    pool_count_need(active->context->pool, call->spec, 1);
    call->channel = channel_open(on_message, call, error);
    call->child = call->channel ? child_new(active->context->pool, on_end, call, error) : NULL;
    if (!call->child)
        return false;
    const char *files = child_folder(active->child);
    g_autoptr(json_t) request =
        driver_request_new(active->context, call->spec, call->child, call->channel, files);
    json_object_set_new(request, "call", json_text(files));
    json_object_set_new(request, "replays", json_boolean(active->job->check.replay));
    json_put_text(request, "tree", visit_door(active->visit));
    json_object_set(request, "cwd", json_object_get(message, "cwd"));
    return driver_request_send(active->context, request, call->child, call->spec, 1e6, error);
}

RunIn *run_in_start(ActiveJob *active, Channel *caller, const json_t *message) {
    const ProcessSpec *own = active->job->effective_spec;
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
    RunIn *call = NULL;
    if (mode) {
        Task task = {own->task.file, python, g_intern_string(mode->name)};
        call = g_new(RunIn, 1);
        *call = (RunIn){active, caller,
                        process_spec_new(own->plan, &task, own->column.to_static, own->resource)};
        if (launch(call, message, &error))
            return call;
        run_in_free(call);
    }
    answer(caller, "error", error->message);
    return NULL;
}

void run_in_free(RunIn *call) {
    pool_count_need(call->active->context->pool, call->spec, -1);
    if (call->child)
        run_context_trace_child(call->active->context, call->spec, call->child);
    g_clear_pointer(&call->child, child_free);
    g_clear_pointer(&call->channel, channel_close);
    process_spec_unref(call->spec);
    g_free(call->unsupported_reason);
    g_free(call->failure);
    g_free(call);
}
