#include "rules/source.h"

#include "base/files.h"
#include "base/places.h"

char *source_read(const char *path, GError **error) {
    g_autofree char *absolute = place_absolute(path);
    size_t length;
    g_autofree char *text = file_read(absolute, SOURCE_LIMIT, &length, error);
    if (text && strlen(text) != length)
        return fail_null(error, "%s:1: the file holds NUL bytes, as UTF-16 does; save it as UTF-8",
                         path);
    return g_steal_pointer(&text);
}

Span source_lines(const char *text, Span span) {
    size_t first = source_start(text) - text;
    while (span.start > first && !strchr("\r\n", text[span.start - 1]))
        span.start--;
    return (Span){span.start, source_next_line(text + span.end) - text};
}
