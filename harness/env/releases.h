/* Lists and ranges of Paddle's releases. */
#pragma once

#include <glib.h>
#include <stdbool.h>

static inline bool releases_has_range(char **typed) {
    for (; typed && *typed; typed++)
        if (g_strrstr(*typed, ".."))
            return true;
    return false;
}

/* The interned versions that --paddle's values name. Each is a list of versions and ranges A..B. */
GPtrArray *releases_expand(char **typed, GError **error);
