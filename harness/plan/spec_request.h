/* What the driver is told about a task, whichever process is to run it. */
#pragma once

#include "plan/process_spec.h"

#include <signal.h>

enum { FIRST_SEED = 1 };

/* Makes a Python child write its stacks. */
#define CHILD_DUMP_SIGNAL (SIGRTMAX - 2)

/* driver/PROTOCOL.md has the keys. */
json_t *spec_request_new(const ProcessSpec *spec, const char *temporary_folder);
