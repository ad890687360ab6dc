/* .pdiparams.info: a pickled {variable: {"structured_name": name, ...}}. Only the opcodes of plain
 * dicts, strings and flags are understood, so nothing in the file can ever run. */
#pragma once

#include "base/error.h"

/* A table from each variable's name to its structured name, which is a GRefString. */
GHashTable *info_parse(const char *bytes, size_t size, GError **error);
