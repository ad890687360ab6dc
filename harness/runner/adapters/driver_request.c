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

json_t *driver_request_new(const ProcessSpec *spec, const Child *child, const Channel *channel,
                           const char *temporary_folder) {
    g_autofree char *file = place_absolute(spec->task.file->path);
    g_autofree char *temporary = g_strconcat("TMPDIR=", temporary_folder, NULL);
    json_t *variables = json_texts(spec->late);
    json_array_insert_new(variables, 0, json_text(temporary));
    json_t *names = json_array();
    const char *to_static = spec->column.to_static;
    add_variable_names(names, rules_mode(spec->plan->rules, spec->column.mode, NULL));
    add_variable_names(names, to_static ? mode_find(TO_STATIC_MODES, to_static, NULL) : NULL);
    const Rule *loader = policy_rule(&spec->policy, ACTION_LOADER);

    json_t *request = json_object();
    json_object_set_new(request, "file", json_text(file));
    json_object_set_new(request, "root", json_text(place_root()));
    json_object_set_new(request, "cwd", json_text(spec->paths->pdata[0]));
    json_object_set_new(request, "paths", json_texts(spec->paths));
    json_object_set_new(request, "variables", variables);
    json_object_set_new(request, "mode_variables", names);
    json_object_set_new(request, "mode_flags", flag_names(spec));
    json_object_set_new(request, "preload", json_texts(spec->preload));
    json_object_set_new(request, "static", json_boolean(spec->policy.by[ACTION_STATIC]));
    json_object_set_new(request, "loader",
                        json_text(loader ? loader->arguments->pdata[0] : "auto"));
    json_object_set_new(request, "channel", json_text(channel_address(channel)));
    json_object_set_new(request, "files", json_text(child_folder(child)));
    json_object_set_new(request, "dump_signal", json_integer(CHILD_DUMP_SIGNAL));
    return request;
}

bool driver_request_send(const json_t *request, Child *child, const ProcessSpec *spec,
                         double seconds, GError **error) {
    g_autofree char *text = json_dumps(request, JSON_COMPACT);
    return child_start(child, spec, &(GString){text, strlen(text)}, seconds, error);
}
