#include "rules/source.h"

#include "base/files.h"
#include "base/places.h"

#include <string.h>

char *source_read(const char *path, GError **error) {
    g_autofree char *absolute = place_absolute(path);
    size_t length;
    g_autofree char *text = file_read(absolute, SOURCE_LIMIT, &length, error);
    if (text && strlen(text) != length) {
        fail(error, "%s:1: the file holds NUL bytes, as UTF-16 does; save it as UTF-8", path);
        return NULL;
    }
    return g_steal_pointer(&text);
}
