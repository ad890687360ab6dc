/* Finds the lines of Python files and notebooks that a new Paddle would break, without running
 * them. */
#pragma once

#include "base/error.h"
#include "base/json.h"

/* `pair` is the old Interpreter and the new, and `paths` are files or folders as typed. Returns an
 * array of {file, line, source, id, summary, cure, shim}, each file relative to the root. Files
 * that cannot be read are named on standard error, and counted in *skipped. */
json_t *source_scan(const GPtrArray *pair, char **paths, guint *skipped, GError **error);
