#pragma once

#include "exec/session.h"

/* Starts the session's cmocka program, to list its tests or to run the job's one case. */
bool cmocka_start(Session *session, GError **error);
