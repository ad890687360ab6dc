#include "runner/adapters/driver_request.h"

#include "plan/spec_request.h"

json_t *driver_request_new(const RunContext *context, const ProcessSpec *spec, const Child *child,
                           const Channel *channel, const char *temporary_folder) {
    json_t *request = spec_request_new(spec, temporary_folder);
    g_autofree char *log = run_context_trace_log(context, spec, child);
    json_put_text(request, "trace", log);
    json_object_set_new(request, "channel", json_text(channel_address(channel)));
    json_object_set_new(request, "files", json_text(child_folder(child)));
    return request;
}

bool driver_request_send(RunContext *context, const json_t *request, Child *child,
                         const ProcessSpec *spec, double seconds, GError **error) {
    g_autofree char *text = json_dumps(request, JSON_COMPACT);
    bool started = child_start(child, spec, &(GString){text, strlen(text)}, seconds, error);
    run_context_trace_server(context, spec);
    return started;
}
