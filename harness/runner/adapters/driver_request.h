/* What a Python child is told as it starts. driver/PROTOCOL.md has the keys. */
#pragma once

#include "runner/process/channel.h"
#include "runner/process/child.h"
#include "runner/run_context.h"

/* To import the spec's file and run the cases that the runner then picks. */
json_t *driver_request_new(const RunContext *context, const ProcessSpec *spec, const Child *child,
                           const Channel *channel, const char *temporary_folder);

bool driver_request_send(RunContext *context, const json_t *request, Child *child,
                         const ProcessSpec *spec, double seconds, GError **error);
