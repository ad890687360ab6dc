/* The text of a rule file or an imported list. */
#pragma once

#include "base/error.h"

enum { SOURCE_LIMIT = 16 << 20 };

/* The file as it is on disk; `path` is relative to the root. The caller frees the text. */
char *source_read(const char *path, GError **error);

/* The text after any byte order mark. */
static inline const char *source_start(const char *text) {
    return g_str_has_prefix(text, "\xef\xbb\xbf") ? text + 3 : text;
}
