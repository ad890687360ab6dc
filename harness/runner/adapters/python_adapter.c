/* Leads the Python driver through a job. driver/PROTOCOL.md has the messages. */
#include "base/array.h"
#include "compare/op_traces.h"
#include "compare/same_values.h"
#include "plan/selection.h"
#include "runner/adapters/adapter.h"
#include "runner/adapters/driver_request.h"
#include "runner/adapters/driver_result.h"
#include "runner/adapters/run_in.h"
#include "runner/job_visit.h"
#include "runner/process/fork_server.h"

#include "compare/array_pair.h"
#include "plan/spec_request.h"
#include "runner/call_check.h"
#include <stdio.h>
#include <sys/wait.h>

enum { REPLAY_SLOWDOWN = 5, MIN_REPLAY_SECONDS = 300 };

typedef struct {
    ActiveJob *active;
    Channel *channel;
    GHashTable *by_index; /* the job's cells, by their places in this child's listing */
    GPtrArray *values;    /* from irmatrix.same in the current step */
    RunIn *call;
    bool done; /* its cases are over, and it is leaving */
} PythonJob;

static char *column_key(const ProcessSpec *spec) {
    return g_strconcat(spec->servers[0], "\n", spec->column.to_static, NULL);
}

static json_t *pick_cases(PythonJob *python, const GPtrArray *collection) {
    ActiveJob *active = python->active;
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < collection->len; i++)
        g_hash_table_insert(places, ((CollectedCase *)collection->pdata[i])->name,
                            GUINT_TO_POINTER(i));
    json_t *indexes = json_array();
    EACH (PlannedCell, cell, active->job->cells) {
        void *index;
        if (g_hash_table_lookup_extended(places, cell->name, NULL, &index)) {
            g_hash_table_insert(python->by_index, index, cell);
            json_array_append_new(indexes, json_integer(GPOINTER_TO_UINT(index)));
        } else {
            active_job_observe_cell(
                active, cell,
                (Observation){
                    VERDICT_ERROR, PHASE_IMPORT,
                    "the case was gone when its file was loaded again; give it a name that "
                    "is the same in every process"});
        }
    }
    return indexes;
}

static void remember_support(const ActiveJob *active, const char *unsupported_reason) {
    g_hash_table_insert(active->context->unsupported_reasons,
                        column_key(active->job->effective_spec), g_strdup(unsupported_reason));
}

static json_t *on_collected(PythonJob *python, json_t *message) {
    ActiveJob *active = python->active;
    remember_support(active, "");
    g_autoptr(GPtrArray) collection = collection_read(json_object_get(message, "cases"));
    if (!active->job->cells)
        split_jobs(active, (FileListing){collection, json_get_bool(message, "imported"),
                                         .may_be_empty = json_get_bool(message, "may_be_empty")});
    active_job_begin_step(active, PHASE_IMPORT, "loading", "");
    return json_pack("{so}", "run", pick_cases(python, collection));
}

static json_t *on_blocked(PythonJob *python, json_t *message) {
    ActiveJob *active = python->active;
    g_auto(DriverResult) result = driver_result_read(message);
    Observation *observation = &result.observation;
    observation->phase = PHASE_SETUP;
    if (observation->verdict == VERDICT_UNSUPPORTED && json_get_bool(message, "whole_column"))
        remember_support(active, observation->message);
    EACH (PlannedCell, cell, active->job->cells)
        active_job_observe_cell(active, cell, *observation);
    g_autoptr(GPtrArray) collection = collection_read(json_object_get(message, "cases"));
    if (!active->job->cells)
        split_jobs(active, (FileListing){collection, .unsupported_reason = observation->message});
    return NULL;
}

static json_t *on_source(PythonJob *python, json_t *message) {
    const ProcessSpec *spec = python->active->job->spec;
    g_autoptr(GPtrArray) collection = collection_read(json_object_get(message, "cases"));
    selection_note_source(spec->plan, &spec->task, collection, python->active->context->matches);
    return NULL;
}

static json_t *on_unknown_flag(PythonJob *python, json_t *message) {
    const ProcessSpec *spec = python->active->job->spec;
    const char *flag = json_get_string(message, "name");
    g_autofree char *key = g_strconcat(column_name(spec->column), flag, NULL);
    matches_warn(
        python->active->context->matches, key,
        "mode %s sets %s, which is no flag of Paddle %s; there it is only an environment variable",
        spec->column.mode, flag, spec->task.python->version);
    return NULL;
}

static json_t *on_warning(PythonJob *python, json_t *message) {
    const char *text = json_get_string(message, "text");
    matches_warn(python->active->context->matches, text, "%s", text);
    return NULL;
}

static json_t *on_step(PythonJob *python, json_t *message) {
    active_job_begin_step(python->active, phase_named(json_get_string(message, "phase")),
                          json_get_string(message, "description"), json_get_string(message, "row"));
    g_clear_pointer(&python->values, g_ptr_array_unref);
    size_t position;
    json_t *index;
    json_array_foreach (json_object_get(message, "cases"), position, index) {
        PlannedCell *cell =
            g_hash_table_lookup(python->by_index, GUINT_TO_POINTER(json_integer_value(index)));
        if (cell)
            active_job_add_cell(python->active, cell);
    }
    job_visit_step(python->active, NULL, json_get_bool(message, "has_parts"));
    return NULL;
}

static json_t *on_part(PythonJob *python, json_t *message) {
    job_visit_step(python->active, json_get_string(message, "fixture"), false);
    return NULL;
}

/* Takes over the file that the driver has written for this description. */
static bool keep_value(const ActiveJob *active, json_t *description, const char *suffix,
                       GPtrArray *values) {
    g_autofree char *written = g_strconcat(child_folder(active->child), suffix, NULL);
    g_autofree char *kept = pool_fresh_path(active->context->pool);
    if (!json_get_string(description, "name") || rename(written, kept) != 0)
        return false;
    values_add(values, description, kept);
    return true;
}

static json_t *on_result(PythonJob *python, json_t *message) {
    g_autoptr(GPtrArray) values = g_steal_pointer(&python->values);
    g_auto(DriverResult) result = driver_result_read(message);
    result.observation.values = values;
    g_autoptr(GPtrArray) log = values_new();
    json_t *described = json_object_get(message, "value_log");
    if (keep_value(python->active, described, ".log", log))
        result.observation.value_log = log;
    keep_value(python->active, json_object_get(described, "written"), ".written", log);
    keep_value(python->active, json_object_get(described, "calls"), ".calls", log);
    active_job_observe(python->active, result.observation, NULL);
    return NULL;
}

static json_t *on_same(PythonJob *python, json_t *message) {
    if (python->active->step.phase != PHASE_CASE)
        return json_pack("{ss}", "error", "irmatrix.same works only inside a case");
    if (!python->values)
        python->values = values_new();
    return keep_value(python->active, message, ".value", python->values)
               ? NULL
               : json_pack("{ss}", "error", "irmatrix.same could not keep the value");
}

static json_t *on_compare(PythonJob *python, json_t *message) {
    json_t *reference = json_object_get(message, "reference");
    json_t *other = json_object_get(message, "other");
    g_autoptr(GPtrArray) references = values_new();
    g_autoptr(GPtrArray) others = values_new();
    if (!keep_value(python->active, reference, ".reference", references) ||
        !keep_value(python->active, other, ".value", others))
        return json_pack("{ss}", "error", "the values could not be kept");
    if (g_str_equal(json_get_string(message, "event"), "compare_ops")) {
        json_t *answer = op_traces_compare(reference, ((Value *)references->pdata[0])->path, other,
                                           ((Value *)others->pdata[0])->path);
        return answer ? answer : json_pack("{ss}", "error", "the traces could not be read");
    }
    g_autoptr(GPtrArray) lines = values_compare(references, json_get_string(reference, "label"),
                                                others, json_get_string(other, "label"));
    return json_pack("{so}", "differences", json_texts(lines));
}

static json_t *on_replay(PythonJob *python, json_t *message) {
    ActiveJob *active = python->active;
    if (!active->job->check.replay)
        return NULL;
    active_job_begin_step(active, PHASE_SETUP, "the replay", "");
    active->step.limit = MAX(active->step.limit * REPLAY_SLOWDOWN, MIN_REPLAY_SECONDS);
    child_set_limit(active->child, active->step.limit);
    return replay_describe(active->job->check.replay);
}

static json_t *on_replayed(PythonJob *python, json_t *message) {
    if (python->active->job->check.replay)
        replay_take_answer(python->active->job->check.replay, message);
    return NULL;
}

static json_t *on_compare_arrays(PythonJob *python, json_t *message) {
    return array_pair_compare(message);
}

static json_t *on_answer(PythonJob *python, json_t *message) {
    g_autofree char *answer = json_dumps(json_object_get(message, "fields"), JSON_COMPACT);
    python->active->step.answer = g_intern_string(answer);
    return NULL;
}

static json_t *on_done(PythonJob *python, json_t *message) {
    python->done = true;
    active_job_begin_step(python->active, PHASE_EXIT, "interpreter exit", "");
    return NULL;
}

static json_t *on_cannot_share(PythonJob *python, json_t *message) {
    ActiveJob *active = python->active;
    g_autofree char *note =
        g_strdup_printf("%s shares fewer imports, because %s", active->job->spec->task.file->path,
                        json_get_string(message, "reason"));
    pool_add_note(active->context->pool, note);
    active->cannot_share = true;
    return NULL;
}

static void on_message(void *data, json_t *message) {
    static const struct {
        const char *event;
        json_t *(*handle)(PythonJob *python, json_t *message);
    } handlers[] = {
        {"step", on_step},
        {"result", on_result},
        {"collected", on_collected},
        {"blocked", on_blocked},
        {"source", on_source},
        {"unknown_flag", on_unknown_flag},
        {"same", on_same},
        {"compare", on_compare},
        {"done", on_done},
        {"warning", on_warning},
        {"compare_ops", on_compare},
        {"cannot_share", on_cannot_share},
        {"answer", on_answer},
        {"part", on_part},
        {"replay", on_replay},
        {"replayed", on_replayed},
        {"compare_arrays", on_compare_arrays},
    };
    PythonJob *python = data;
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

static void python_job_free(PythonJob *python) {
    g_clear_pointer(&python->call, run_in_free);
    g_clear_pointer(&python->channel, channel_close);
    g_hash_table_unref(python->by_index);
    g_clear_pointer(&python->values, g_ptr_array_unref);
    g_free(python);
}

/* A script may end its process at once, or become another program. Its status is its verdict. */
static bool observe_script_exit(PythonJob *python, const ChildEnd *end) {
    ActiveJob *active = python->active;
    if (active->job->spec->task.file->kind != CASES_SCRIPT || active->step.phase != PHASE_CASE ||
        !WIFEXITED(end->status) || child_is_stopping(active->child))
        return false;
    g_autofree char *message =
        g_strdup_printf("the script exited with status %d", WEXITSTATUS(end->status));
    active_job_observe(active,
                       end->status ? (Observation){VERDICT_FAIL, .message = message}
                                   : (Observation){VERDICT_PASS, .values = python->values},
                       NULL);
    return true;
}

static void on_end(void *data, const ChildEnd *end) {
    PythonJob *python = data;
    ActiveJob *active = python->active;
    g_autofree char *stack = driver_stack_read(active->child);
    if (!active->cannot_share && !observe_script_exit(python, end) &&
        (!python->done || end->status != 0 || end->timed_out)) {
        g_autoptr(GArray) frames = driver_stack_frames(stack);
        active_job_observe_death(active, end, stack, frames);
    }
    python_job_free(python);
    follow_up(active, end);
}

static bool start_in_foreground(ActiveJob *active, json_t *request, GError **error) {
    g_autoptr(json_t) settings = json_pack("{sO}", "request", request);
    g_autoptr(GPtrArray) command =
        fork_server_command(active->job->effective_spec, false, settings);
    g_auto(GStrv) environment = fork_server_environment(active->job->effective_spec);
    return active_job_start_in_foreground(active, NULL, command, environment, error);
}

static bool launch(PythonJob *python, GError **error) {
    ActiveJob *active = python->active;
    const Job *job = active->job;
    const RunOptions *options = active->context->options;
    active_job_begin_step(active, PHASE_IMPORT, "import", "");
    EACH (PlannedCell, cell, job->cells)
        active_job_add_cell(active, cell);
    g_autoptr(json_t) request =
        driver_request_new(active->context, job->effective_spec, active->child, python->channel,
                           child_folder(active->child));
    json_put_text(request, "tree", visit_door(active->visit));
    json_object_set_new(request, "is_rerun", json_boolean(visit_is_rerun(active->visit)));
    g_autofree char *key = column_key(job->effective_spec);
    const char *unsupported_reason = g_hash_table_lookup(active->context->unsupported_reasons, key);
    json_object_set_new(request, "check_column", json_boolean(!unsupported_reason));
    json_put_text(request, "unsupported_reason", unsupported_reason);
    json_object_set_new(request, "list_without_import",
                        json_boolean(resolve_file_disable(job->spec)));
    json_object_set_new(request, "replays", json_boolean(job->check.replay));
    json_t *values = json_object_get(request, "values");
    json_object_update_new(values, json_pack("{si sb sb}", "seed", FIRST_SEED + job->round, "trace",
                                             job->check.is_traced, "nudge", job->check.is_nudged));
    if (job->check.is_rerun)
        json_object_set_new(values, "calls", json_null());
    return options->debug && array_at(job->cells, 0)
               ? start_in_foreground(active, request, error)
               : driver_request_send(active->context, request, active->child, job->effective_spec,
                                     active->step.limit, error);
}

bool python_adapter(ActiveJob *active, GError **error) {
    PythonJob *python = g_new(PythonJob, 1);
    *python =
        (PythonJob){active, channel_open(on_message, python, error), g_hash_table_new(NULL, NULL)};
    active->child =
        python->channel ? child_new(active->context->pool, on_end, python, error) : NULL;
    if (active->child && launch(python, error))
        return true;
    python_job_free(python);
    return false;
}
