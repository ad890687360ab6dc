#include "runner/adapters/driver_request.h"

#include "base/array.h"
#include "base/places.h"

static void add_variable_names(json_t *names, const Mode *mode) {
    for (const char *const *variable = mode ? mode->variables : NULL; variable && *variable;
         variable++)
        json_array_append_new(names, json_stringn(*variable, strcspn(*variable, "=")));
}

static json_t *flag_names(const ProcessSpec *spec) {
    json_t *names = json_array();
    const Mode *mode = rules_mode(spec->plan->rules, spec->column.mode, NULL);
    for (const char *const *variable = mode->variables; variable && *variable; variable++)
        if (g_str_has_prefix(*variable, "FLAGS_"))
            json_array_append_new(names, json_stringn(*variable, strcspn(*variable, "=")));
    return names;
}

static json_t *choice_of(const ProcessSpec *spec, Action action) {
    const Rule *rule = policy_rule(&spec->policy, action);
    return json_text(rule ? rule->arguments->pdata[0] : "auto");
}

static void add_loading(json_t *request, const ProcessSpec *spec) {
    const TestFile *file = spec->task.file;
    Action declaring = case_kind_action(file->kind);
    const Rule *rule = declaring == ACTION_COUNT ? NULL : policy_rule(&spec->policy, declaring);
    json_object_set_new(request, "kind", json_string(case_kind_name(file->kind)));
    json_object_set_new(request, "arguments", json_texts(rule ? rule->arguments : NULL));
    json_object_set_new(request, "start", choice_of(spec, ACTION_START));
    json_object_set_new(request, "uses_cuda", json_boolean(spec->uses_cuda));
    json_object_set_new(request, "loader", choice_of(spec, ACTION_LOADER));
    json_object_set_new(request, "pytest_configured", json_boolean(file->pytest_configured));
    json_object_set_new(request, "pytest_arguments", json_texts(spec->plan->pytest_arguments));
    json_object_set_new(request, "plugins_only", json_boolean(file->plugins_only));
}

json_t *driver_request_new(const RunContext *context, const ProcessSpec *spec, const Child *child,
                           const Channel *channel, const char *temporary_folder) {
    g_autofree char *file = test_file_source(spec->task.file);
    g_autofree char *temporary = g_strconcat("TMPDIR=", temporary_folder, NULL);
    json_t *variables = json_texts(spec->late);
    json_array_insert_new(variables, 0, json_text(temporary));
    json_t *names = json_array();
    const char *to_static = spec->column.to_static;
    add_variable_names(names, rules_mode(spec->plan->rules, spec->column.mode, NULL));
    add_variable_names(names, to_static ? mode_find(TO_STATIC_MODES, to_static, NULL) : NULL);

    json_t *request = json_object();
    json_object_set_new(request, "file", json_text(file));
    json_object_set_new(request, "root", json_text(place_root()));
    json_object_set_new(request, "cwd", json_text(spec->cwd));
    json_object_set_new(request, "paths", json_texts(spec->paths));
    json_object_set_new(request, "variables", variables);
    json_object_set_new(request, "mode_variables", names);
    json_object_set_new(request, "mode_flags", flag_names(spec));
    json_object_set_new(request, "preload", json_texts(spec->preload));
    json_object_set_new(request, "static", json_boolean(spec->policy.by[ACTION_STATIC]));
    add_loading(request, spec);
    if (spec->task.experiment)
        json_object_set(request, "experiment", spec->task.experiment);
    g_autofree char *log = run_context_trace_log(context, spec, child);
    json_put_text(request, "trace", log);
    json_object_set_new(request, "channel", json_text(channel_address(channel)));
    json_object_set_new(request, "files", json_text(child_folder(child)));
    json_object_set_new(request, "dump_signal", json_integer(CHILD_DUMP_SIGNAL));
    return request;
}

bool driver_request_send(RunContext *context, const json_t *request, Child *child,
                         const ProcessSpec *spec, double seconds, GError **error) {
    g_autofree char *text = json_dumps(request, JSON_COMPACT);
    bool started = child_start(child, spec, &(GString){text, strlen(text)}, seconds, error);
    run_context_trace_server(context, spec);
    return started;
}
