/* Notices that the reader of our output has gone, as `irmatrix run | head` does. */
#pragma once

#include <stdbool.h>

/* From now on SIGPIPE does not kill this process, so that a run can still write its reports. */
void broken_pipe_catch(void);

bool broken_pipe_seen(void);
