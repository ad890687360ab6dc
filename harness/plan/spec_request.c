#include "plan/spec_request.h"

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
    json_put_text(request, "shell_command", file->command);
    json_object_set_new(request, "start", choice_of(spec, ACTION_START));
    json_object_set_new(request, "uses_cuda", json_boolean(spec->uses_cuda));
    json_object_set_new(request, "needs_paddle", json_boolean(spec->needs_paddle));
    json_object_set_new(request, "loader", choice_of(spec, ACTION_LOADER));
    json_object_set_new(request, "pytest_configured", json_boolean(file->pytest_configured));
    json_object_set_new(request, "pytest_arguments", json_texts(spec->plan->pytest_arguments));
    json_object_set_new(request, "plugins_only", json_boolean(file->plugins_only));
}

/* Only a column that can be the reference keeps samples of its calls. */
static const char *calls_wanted(const ProcessSpec *spec) {
    const Plan *plan = spec->plan;
    if (!task_replays_calls(plan, &spec->task))
        return NULL;
    bool is_new = plan->settings.is_upgrade && spec->task.python != plan->interpreters->pdata[0];
    return is_new ? "noted" : "kept";
}

json_t *spec_request_new(const ProcessSpec *spec, const char *temporary_folder) {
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
    json_object_set_new(request, "dump_signal", json_integer(CHILD_DUMP_SIGNAL));
    add_loading(request, spec);
    if (spec->task.experiment)
        json_object_set(request, "experiment", spec->task.experiment);
    const Rule *values = policy_rule(&spec->policy, ACTION_VALUES);
    if (spec->plan->settings.compare_values && !(values && values->is_off))
        json_object_set_new(request, "values",
                            json_pack("{si sb sb ss?}", "seed", FIRST_SEED, "trace", false, "nudge",
                                      false, "calls", calls_wanted(spec)));
    return request;
}
