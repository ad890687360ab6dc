/* Traces processes, and hands their calls to redirect.h. */
#pragma once

#include "trees/keeper/writer.h"

/* Starts a thread that traces the process and all that it starts. Returns 0 or an errno. */
int tracing_attach(pid_t process, LayerWriter *writer);

/* Whether any of them is left. */
bool tracing_goes_on(void);
