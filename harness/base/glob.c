#include "base/glob.h"

#include <glib.h>

static const char *next_character(const char *text) {
    do
        text++;
    while ((*text & 0xc0) == 0x80);
    return text;
}

bool glob_matches(const char *glob, const char *text) {
    /* Only the latest star is ever retried, so the time is bounded by the product of the lengths.
     */
    const char *after_star = NULL;
    const char *star_end = NULL;
    while (*text) {
        const char *literal = glob + (glob[0] == '\\' && glob[1]);
        if (*glob == '*') {
            after_star = ++glob;
            star_end = text;
        } else if (*glob == '?') {
            glob++;
            text = next_character(text);
        } else if (*literal == *text) {
            glob = literal + 1;
            text++;
        } else if (after_star) {
            glob = after_star;
            text = star_end = next_character(star_end);
        } else {
            return false;
        }
    }
    while (*glob == '*')
        glob++;
    return !*glob;
}

char *glob_literal(const char *glob) {
    GString *text = g_string_new(NULL);
    for (; *glob; glob++) {
        if (*glob == '*' || *glob == '?')
            return g_string_free(text, TRUE);
        glob += glob[0] == '\\' && glob[1];
        g_string_append_c(text, *glob);
    }
    return g_string_free(text, FALSE);
}

char *glob_escape(const char *text) {
    GString *glob = g_string_new(NULL);
    for (; *text; text++) {
        if (*text == '*' || *text == '?' || *text == '\\')
            g_string_append_c(glob, '\\');
        g_string_append_c(glob, *text);
    }
    return g_string_free(glob, FALSE);
}

int glob_letters_in_format(const char *glob, const char *format) {
    enum { NO_TEXT = G_MININT / 2 };
    size_t length = strlen(format);
    /* For each beginning of the format, the answer for as much of the glob as has been read. */
    g_autofree int *best = g_new0(int, length + 1);
    for (size_t at = 1; at <= length; at++)
        best[at] = NO_TEXT;
    for (;; glob++) {
        for (size_t at = 0; at < length; at++) {
            size_t next = at + (format[at] == '%' ? 2 : 1);
            if (format[at] == '%' || (*glob == '*' && (!at || format[at - 1] != '%')))
                best[next] = MAX(best[next], best[at]);
        }
        if (!*glob)
            return best[length];
        if (*glob == '*')
            continue;
        bool is_wild = *glob == '?';
        glob += glob[0] == '\\' && glob[1];
        for (size_t at = length + 1; at-- > 0;) {
            int in_field = format[at] == '%' ? best[at] : NO_TEXT;
            bool fits = at && format[at - 1] != '%' && (is_wild || format[at - 1] == *glob);
            best[at] =
                MAX(in_field, fits ? best[at - 1] + (!is_wild && g_ascii_isalpha(*glob)) : NO_TEXT);
        }
    }
}
