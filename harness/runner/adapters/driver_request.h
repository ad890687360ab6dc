/* What a Python child is told as it starts. harness/driver/irmatrix/_child.py reads it. */
#pragma once

#include "runner/process/channel.h"
#include "runner/process/child.h"

/* To import the spec's file and run the cases that the runner then picks. */
json_t *request_new(const ProcessSpec *spec, const Child *child, const Channel *channel,
                    const char *temporary_folder);

bool request_send(const json_t *request, Child *child, const ProcessSpec *spec, double seconds,
                  GError **error);

/* The Python stacks that the child wrote as it died or timed out, without the frames of the driver
 * and the test framework; "" if none. The caller frees it. */
char *request_read_stack(const Child *child);
