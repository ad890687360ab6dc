#pragma once

#include "exec/session.h"

/* Starts a child for the session's Python file and leads it through the job. */
bool python_start(Session *session, GError **error);
