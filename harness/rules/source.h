/* The text of a rule file or an imported list. */
#pragma once

#include "base/error.h"

#include <string.h>

enum { SOURCE_LIMIT = 16 << 20 };

#define IDENTIFIER_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

/* Byte offsets in a text; `end` is just past the last byte. */
typedef struct {
    size_t start, end;
} Span;

/* The file as it is on disk; `path` is relative to the root. The caller frees the text. */
char *source_read(const char *path, GError **error);

/* The text after any byte order mark. */
static inline const char *source_start(const char *text) {
    return g_str_has_prefix(text, "\xef\xbb\xbf") ? text + 3 : text;
}

static inline const char *source_line_end(const char *at) {
    return at + strcspn(at, "\r\n");
}

/* The start of the next line, or the end of the text. A line ends in LF, CRLF or CR. */
static inline const char *source_next_line(const char *at) {
    at = source_line_end(at);
    return at + (at[0] == '\r' && at[1] == '\n' ? 2 : *at != '\0');
}

/* The line end that the text uses. */
static inline const char *source_newline(const char *text) {
    const char *end = source_line_end(text);
    return *end != '\r' ? "\n" : end[1] == '\n' ? "\r\n" : "\r";
}

/* The lines that the span touches, with the last one's line end and without a byte order mark. */
Span source_lines(const char *text, Span span);
