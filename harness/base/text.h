/* Users' text, made safe to show. Every char * result is the caller's to free. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Valid UTF-8 that a terminal, XML and HTML can all hold: control characters other than line feed
 * and tab are spelled out, as in \x1b. A negative length means NUL-terminated. */
char *text_printable(const char *bytes, gssize length);

/* The same on one line: line feeds and tabs are spelled out too. */
char *text_one_line(const char *text);

/* Prints the text as text_one_line gives it, and a line feed. */
G_GNUC_PRINTF(1, 2) void text_print_line(const char *format, ...);

char *text_first_line(const char *text);

/* The text as one shell word, quoted only if it has to be. */
char *text_shell_word(const char *text);

/* At most about `limit` bytes: the head and the tail, and a note of what lay between. */
char *text_clip(const char *text, size_t limit);

/* The candidate that `word` is most likely a misspelling of, or NULL. */
const char *text_nearest(const char *word, const char *const *candidates);
const char *text_nearest_in(const char *word, GPtrArray *candidates);

/* "did you mean 'X'?" if a candidate is near, else "use one of: A, B". */
char *text_suggest(const char *word, const char *const *candidates);

/* The formatted text, which is never freed. */
G_GNUC_PRINTF(1, 2) const char *text_interned(const char *format, ...);

/* In a function whose last parameters are `format, ...`: the text that they make. */
#define TEXT_FROM_FORMAT(format)                                                                   \
    ({                                                                                             \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        char *formatted = g_strdup_vprintf(format, arguments);                                     \
        va_end(arguments);                                                                         \
        formatted;                                                                                 \
    })

static inline const char *text_plural(size_t count) {
    return count == 1 ? "" : "s";
}
