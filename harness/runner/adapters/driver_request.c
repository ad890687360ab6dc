#include "runner/adapters/driver_request.h"

#include "plan/spec_request.h"

/* The legacy IR that an upgrade adds is held against the old Paddle's default. */
static json_t *shortfall_settings(const ProcessSpec *spec) {
    const Plan *plan = spec->plan;
    bool is_old = spec->task.python == plan->interpreters->pdata[0];
    const char *accounts = is_old && !spec->task.is_followed ? NULL : plan->accounts;
    return json_pack("{sb so sb so ss so}", "lacks_files", spec->task.lacks_files, "paddle",
                     json_text(spec->task.python->label), "is_old", is_old, "accounts",
                     json_text(accounts), "mode", plan->modes ? spec->column.mode : "", "to_static",
                     json_text(spec->column.to_static));
}

json_t *driver_request_new(const RunContext *context, const ProcessSpec *spec, const Child *child,
                           const Channel *channel, const char *temporary_folder) {
    json_t *request = spec_request_new(spec, temporary_folder);
    if (spec->plan->settings.is_upgrade)
        json_object_set_new(request, "shortfall", shortfall_settings(spec));
    g_autofree char *log = run_context_trace_log(context, spec, child);
    json_put_text(request, "trace", log);
    json_object_set_new(request, "channel", json_text(channel_address(channel)));
    json_object_set_new(request, "files", json_text(child_folder(child)));
    g_autofree char *cov_data = run_context_cov_folder(context);
    json_object_set_new(request, "cov_data", json_text(cov_data));
    return request;
}

bool driver_request_send(RunContext *context, const json_t *request, Child *child,
                         const ProcessSpec *spec, double seconds, GError **error) {
    g_autofree char *text = json_dumps(request, JSON_COMPACT);
    bool started = child_start(child, spec, &(GString){text, strlen(text)}, seconds, error);
    run_context_trace_server(context, spec);
    return started;
}
