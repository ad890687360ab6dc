/* `upgrade --diff` and `--fix`: edits, runs, and keeps what gives the old results. */
#pragma once

#include "session/session.h"

#include <time.h>

static inline bool fix_is_wanted(const Settings *settings) {
    return settings->diff || settings->fix;
}

/* Refuses the options that do not go with it. With --diff, standard output then has only the patch.
 */
bool fix_prepare(const Settings *settings, GError **error);

/* For an upgrade that began at `since` and has come to `status`. It adds the edits to the results
 * and the record, and returns the command's status. */
int fix_project(Session *session, struct timespec since, int status);
