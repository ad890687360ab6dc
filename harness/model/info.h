/* .pdiparams.info: a pickled {variable: {"structured_name": name, ...}}. Paddle unpickles it, so a
 * file that holds more than dicts, strings and flags is refused. */
#pragma once

#include "base/error.h"

/* A table from each variable's name to its structured name, which is a GRefString. */
GHashTable *info_parse(const char *bytes, size_t size, GError **error);
