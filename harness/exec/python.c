#include "exec/python.h"

#include "base/list.h"
#include "base/places.h"
#include "exec/divide.h"
#include "exec/errand.h"
#include "exec/parent.h"
#include "exec/request.h"
#include "exec/same.h"

#include <stdio.h>

typedef struct {
    Session *session;
    Channel *channel;
    GHashTable *by_index; /* the job's cases, by their places in this child's listing */
    GPtrArray *values;    /* from irmatrix.same in the current scope */
    Errand *errand;
    bool done; /* its cases are over, and it is leaving */
} Python;

static char *refusal_key(const Setup *setup) {
    return g_strconcat(setup->parent, "\n", setup->column.to_static, NULL);
}

static json_t *pick_cases(Python *python, const GPtrArray *listing, const char *refusal) {
    Session *session = python->session;
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < listing->len; i++)
        g_hash_table_insert(places, ((Listed *)listing->pdata[i])->name, GUINT_TO_POINTER(i));
    json_t *indexes = json_array();
    EACH (Case, one, session->job->cases) {
        void *index;
        if (refusal) {
            session_settle(session, one, VERDICT_UNSUPPORTED, refusal);
        } else if (g_hash_table_lookup_extended(places, one->name, NULL, &index)) {
            g_hash_table_insert(python->by_index, index, one);
            json_array_append_new(indexes, json_integer(GPOINTER_TO_UINT(index)));
        } else {
            session_settle(session, one, VERDICT_ERROR,
                           "the case was gone when its file was loaded again; give it a name that "
                           "is the same in every process");
        }
    }
    return indexes;
}

static json_t *on_collected(Python *python, json_t *message) {
    Session *session = python->session;
    const char *refusal = json_get_string(message, "refusal");
    g_hash_table_insert(session->engine->refusals, refusal_key(session->job->granted),
                        g_strdup(refusal ? refusal : ""));
    g_autoptr(GPtrArray) listing = listing_read(json_object_get(message, "cases"));
    if (!session->job->cases)
        divide_file(session, listing, true, refusal);
    session_enter(session, "loading", "");
    return json_pack("{so}", "run", pick_cases(python, listing, refusal));
}

static json_t *on_enter(Python *python, json_t *message) {
    session_enter(python->session, json_get_string(message, "during"),
                  json_get_string(message, "row"));
    g_clear_pointer(&python->values, g_ptr_array_unref);
    size_t position;
    json_t *index;
    json_array_foreach (json_object_get(message, "cases"), position, index) {
        Case *one =
            g_hash_table_lookup(python->by_index, GUINT_TO_POINTER(json_integer_value(index)));
        if (one)
            session_blame(python->session, one);
    }
    return NULL;
}

static json_t *on_result(Python *python, json_t *message) {
    g_autoptr(GPtrArray) values = g_steal_pointer(&python->values);
    Ending ending = {VERDICT_ERROR, json_get_string(message, "message"),
                     (int)json_get_integer(message, "line"),
                     .left_mode = json_get_bool(message, "left_mode"), .values = values};
    verdict_parse(json_get_string(message, "verdict"), &ending.verdict);
    session_report(python->session, ending);
    return NULL;
}

static json_t *on_same(Python *python, json_t *message) {
    Session *session = python->session;
    g_autofree char *written = g_strconcat(child_folder(session->child), ".value", NULL);
    g_autofree char *kept = pool_fresh_path(session->engine->pool);
    if (g_strcmp0(session->during, "the case") != 0)
        return json_pack("{ss}", "error", "irmatrix.same works only inside a case");
    if (!json_get_string(message, "name") || rename(written, kept) != 0)
        return json_pack("{ss}", "error", "irmatrix.same could not keep the value");
    if (!python->values)
        python->values = same_values();
    same_add(python->values, message, kept);
    return NULL;
}

static json_t *on_done(Python *python, json_t *message) {
    Session *session = python->session;
    python->done = true;
    session_enter(session, "interpreter exit", "");
    GHashTable *inputs = session->engine->inputs;
    char *file = (char *)session->job->setup->task.file->path;
    size_t index;
    json_t *path;
    json_array_foreach (json_object_get(message, "inputs"), index, path) {
        if (!g_hash_table_contains(inputs, file))
            g_hash_table_insert(inputs, file, table_by_string(NULL));
        g_hash_table_add(g_hash_table_lookup(inputs, file), g_strdup(json_string_value(path)));
    }
    return NULL;
}

static void on_message(void *data, json_t *message) {
    static const struct {
        const char *event;
        json_t *(*handle)(Python *python, json_t *message);
    } handlers[] = {{"enter", on_enter},
                    {"result", on_result},
                    {"collected", on_collected},
                    {"same", on_same},
                    {"done", on_done}};
    Python *python = data;
    if (child_is_doomed(python->session->child))
        return;
    g_clear_pointer(&python->errand, errand_free);
    const char *event = json_get_string(message, "event");
    if (g_str_equal(event, "run_in"))
        python->errand = errand_start(python->session, python->channel, message);
    for (size_t i = 0; i < G_N_ELEMENTS(handlers); i++)
        if (g_str_equal(event, handlers[i].event))
            channel_answer(python->channel, handlers[i].handle(python, message));
}

static void python_free(Python *python) {
    g_clear_pointer(&python->errand, errand_free);
    g_clear_pointer(&python->channel, channel_close);
    g_hash_table_unref(python->by_index);
    g_clear_pointer(&python->values, g_ptr_array_unref);
    g_free(python);
}

static int line_in_stack(const char *stack, const char *path) {
    g_autofree char *absolute = place_absolute(path);
    g_autofree char *frame = g_strdup_printf("File \"%s\", line ", absolute);
    const char *current = strstr(stack, "Current thread");
    const char *found = strstr(current ? current : stack, frame);
    return found ? (int)strtol(found + strlen(frame), NULL, 10) : 0;
}

static void on_end(void *data, const ChildEnd *end) {
    Python *python = data;
    Session *session = python->session;
    g_autofree char *stack = request_read_stack(session->child);
    if (!python->done || end->status != 0 || end->timed_out)
        session_report_death(session, end, stack,
                             line_in_stack(stack, session->job->setup->task.file->path));
    python_free(python);
    session_conclude(session, end);
}

static bool start_in_foreground(Session *session, json_t *request, GError **error) {
    g_autoptr(json_t) settings = json_pack("{sO}", "request", request);
    g_autoptr(GPtrArray) command = parent_command(session->job->granted, settings);
    g_auto(GStrv) environment = parent_environment(session->job->granted);
    return session_start_in_foreground(session, NULL, command, environment, error);
}

static bool launch(Python *python, GError **error) {
    Session *session = python->session;
    const Job *job = session->job;
    const RunOptions *options = session->engine->options;
    session_enter(session, "import", "");
    EACH (Case, one, job->cases)
        session_blame(session, one);
    g_autoptr(json_t) request =
        request_new(job->granted, session->child, python->channel, child_folder(session->child));
    g_autofree char *key = refusal_key(job->granted);
    const char *refusal = g_hash_table_lookup(session->engine->refusals, key);
    if (!refusal)
        json_object_set_new(request, "probe", json_text(job->granted->column.to_static));
    else if (*refusal)
        json_object_set_new(request, "refusal", json_text(refusal));
    json_object_set_new(request, "outline", json_boolean(placement_disables_file(job->setup)));
    json_object_set_new(request, "watched", json_boolean(options->watched));
    return options->debug && job->cases
               ? start_in_foreground(session, request, error)
               : request_send(request, session->child, job->granted, session->limit, error);
}

bool python_start(Session *session, GError **error) {
    Python *python = g_new(Python, 1);
    *python =
        (Python){session, channel_open(on_message, python, error), g_hash_table_new(NULL, NULL)};
    session->child =
        python->channel ? child_new(session->engine->pool, on_end, python, error) : NULL;
    if (session->child && launch(python, error))
        return true;
    python_free(python);
    return false;
}
