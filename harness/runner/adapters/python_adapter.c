#include "runner/adapters/python_adapter.h"

#include "base/array.h"
#include "base/places.h"
#include "compare/same_values.h"
#include "runner/adapters/driver_request.h"
#include "runner/adapters/run_in.h"
#include "runner/process/fork_server.h"
#include "runner/split_jobs.h"

#include <stdio.h>

typedef struct {
    ActiveJob *active;
    Channel *channel;
    GHashTable *by_index; /* the job's cases, by their places in this child's listing */
    GPtrArray *values;    /* from irmatrix.same in the current scope */
    RunIn *call;
    bool done; /* its cases are over, and it is leaving */
} Python;

static char *column_key(const ProcessSpec *spec) {
    return g_strconcat(spec->server_key, "\n", spec->column.to_static, NULL);
}

static json_t *pick_cases(Python *python, const GPtrArray *collection,
                          const char *unsupported_reason) {
    ActiveJob *active = python->active;
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < collection->len; i++)
        g_hash_table_insert(places, ((CollectedCase *)collection->pdata[i])->name,
                            GUINT_TO_POINTER(i));
    json_t *indexes = json_array();
    EACH (PlannedCell, cell, active->job->cases) {
        void *index;
        if (unsupported_reason) {
            active_job_settle(active, cell, VERDICT_UNSUPPORTED, unsupported_reason);
        } else if (g_hash_table_lookup_extended(places, cell->name, NULL, &index)) {
            g_hash_table_insert(python->by_index, index, cell);
            json_array_append_new(indexes, json_integer(GPOINTER_TO_UINT(index)));
        } else {
            active_job_settle(
                active, cell, VERDICT_ERROR,
                "the case was gone when its file was loaded again; give it a name that "
                "is the same in every process");
        }
    }
    return indexes;
}

static json_t *on_collected(Python *python, json_t *message) {
    ActiveJob *active = python->active;
    const char *unsupported_reason = json_get_string(message, "refusal");
    g_hash_table_insert(active->context->unsupported_reasons,
                        column_key(active->job->effective_spec),
                        g_strdup(unsupported_reason ? unsupported_reason : ""));
    g_autoptr(GPtrArray) collection = collection_read(json_object_get(message, "cases"));
    if (!active->job->cases)
        split_jobs(active, collection, true, unsupported_reason);
    active_job_enter(active, "loading", "");
    return json_pack("{so}", "run", pick_cases(python, collection, unsupported_reason));
}

static json_t *on_enter(Python *python, json_t *message) {
    active_job_enter(python->active, json_get_string(message, "during"),
                     json_get_string(message, "row"));
    g_clear_pointer(&python->values, g_ptr_array_unref);
    size_t position;
    json_t *index;
    json_array_foreach (json_object_get(message, "cases"), position, index) {
        PlannedCell *cell =
            g_hash_table_lookup(python->by_index, GUINT_TO_POINTER(json_integer_value(index)));
        if (cell)
            active_job_blame(python->active, cell);
    }
    return NULL;
}

static json_t *on_result(Python *python, json_t *message) {
    g_autoptr(GPtrArray) values = g_steal_pointer(&python->values);
    Ending ending = {VERDICT_ERROR, json_get_string(message, "message"),
                     (int)json_get_integer(message, "line"),
                     .left_mode = json_get_bool(message, "left_mode"), .values = values};
    verdict_parse(json_get_string(message, "verdict"), &ending.verdict);
    active_job_report(python->active, ending);
    return NULL;
}

static json_t *on_same(Python *python, json_t *message) {
    ActiveJob *active = python->active;
    g_autofree char *written = g_strconcat(child_folder(active->child), ".value", NULL);
    g_autofree char *kept = pool_fresh_path(active->context->pool);
    if (g_strcmp0(active->during, "the case") != 0)
        return json_pack("{ss}", "error", "irmatrix.same works only inside a case");
    if (!json_get_string(message, "name") || rename(written, kept) != 0)
        return json_pack("{ss}", "error", "irmatrix.same could not keep the value");
    if (!python->values)
        python->values = same_values();
    same_add(python->values, message, kept);
    return NULL;
}

static json_t *on_done(Python *python, json_t *message) {
    ActiveJob *active = python->active;
    python->done = true;
    active_job_enter(active, "interpreter exit", "");
    GHashTable *inputs = active->context->inputs;
    char *file = (char *)active->job->spec->task.file->path;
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
    if (child_is_stopping(python->active->child))
        return;
    g_clear_pointer(&python->call, run_in_free);
    const char *event = json_get_string(message, "event");
    if (g_str_equal(event, "run_in"))
        python->call = run_in_start(python->active, python->channel, message);
    for (size_t i = 0; i < G_N_ELEMENTS(handlers); i++)
        if (g_str_equal(event, handlers[i].event))
            channel_answer(python->channel, handlers[i].handle(python, message));
}

static void python_free(Python *python) {
    g_clear_pointer(&python->call, run_in_free);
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
    ActiveJob *active = python->active;
    g_autofree char *stack = request_read_stack(active->child);
    if (!python->done || end->status != 0 || end->timed_out)
        active_job_report_death(active, end, stack,
                                line_in_stack(stack, active->job->spec->task.file->path));
    python_free(python);
    active_job_conclude(active, end);
}

static bool start_in_foreground(ActiveJob *active, json_t *request, GError **error) {
    g_autoptr(json_t) settings = json_pack("{sO}", "request", request);
    g_autoptr(GPtrArray) command = fork_server_command(active->job->effective_spec, settings);
    g_auto(GStrv) environment = fork_server_environment(active->job->effective_spec);
    return active_job_start_in_foreground(active, NULL, command, environment, error);
}

static bool launch(Python *python, GError **error) {
    ActiveJob *active = python->active;
    const Job *job = active->job;
    const RunOptions *options = active->context->options;
    active_job_enter(active, "import", "");
    EACH (PlannedCell, cell, job->cases)
        active_job_blame(active, cell);
    g_autoptr(json_t) request = request_new(job->effective_spec, active->child, python->channel,
                                            child_folder(active->child));
    g_autofree char *key = column_key(job->effective_spec);
    const char *unsupported_reason = g_hash_table_lookup(active->context->unsupported_reasons, key);
    if (!unsupported_reason)
        json_object_set_new(request, "probe", json_text(job->effective_spec->column.to_static));
    else if (*unsupported_reason)
        json_object_set_new(request, "refusal", json_text(unsupported_reason));
    json_object_set_new(request, "outline", json_boolean(resolve_file_disable(job->spec)));
    json_object_set_new(request, "watched", json_boolean(options->watched));
    return options->debug && job->cases
               ? start_in_foreground(active, request, error)
               : request_send(request, active->child, job->effective_spec, active->limit, error);
}

bool python_start(ActiveJob *active, GError **error) {
    Python *python = g_new(Python, 1);
    *python =
        (Python){active, channel_open(on_message, python, error), g_hash_table_new(NULL, NULL)};
    active->child =
        python->channel ? child_new(active->context->pool, on_end, python, error) : NULL;
    if (active->child && launch(python, error))
        return true;
    python_free(python);
    return false;
}
