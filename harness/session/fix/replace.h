/* Replaces files of the project: all of them, or none. */
#pragma once

#include "base/error.h"
#include "base/json.h"

#include <time.h>

/* Each of the `files` has the real path of a `file`, the SHA-256 `digest` that it had, and the path
 * of its `final` content. One that has changed since then, or `since` the run began, is refused. */
bool replace_files(const json_t *files, struct timespec since, GError **error);
