#include "base/text.h"

#include "base/array.h"

#include <stdio.h>
#include <string.h>

static char *spell_out(const char *bytes, gssize length, const char *kept_controls) {
    const char *end = bytes + (length < 0 ? strlen(bytes) : (size_t)length);
    GString *out = g_string_sized_new(end - bytes);
    for (const char *at = bytes; at < end;) {
        gunichar c = *at ? g_utf8_get_char_validated(at, end - at) : 0;
        if (c > 0x10ffff) {
            g_string_append_printf(out, "\\x%02x", (guchar)*at++);
            continue;
        }
        const char *next = g_utf8_next_char(at);
        if (c == 0xfffe || c == 0xffff)
            g_string_append_printf(out, "\\u%04x", c);
        else if (g_unichar_iscntrl(c) && (c == 0 || !strchr(kept_controls, (int)c)))
            g_string_append_printf(out, "\\x%02x", c);
        else
            g_string_append_len(out, at, next - at);
        at = next;
    }
    return g_string_free(out, FALSE);
}

char *text_printable(const char *bytes, gssize length) {
    return spell_out(bytes, length, "\n\t");
}

char *text_one_line(const char *text) {
    return spell_out(text, -1, "");
}

void text_print_line(const char *format, ...) {
    g_autofree char *line = TEXT_FROM_FORMAT(format);
    g_autofree char *shown = text_one_line(line);
    puts(shown);
}

char *text_first_line(const char *text) {
    return g_strndup(text, strcspn(text, "\n"));
}

/* $'...' is the one shell form that can carry a control character in printable text. */
static char *dollar_quote(const char *text) {
    GString *out = g_string_new("$'");
    for (const guchar *at = (const guchar *)text; *at; at++) {
        if (!g_ascii_isprint(*at) || *at == '\'' || *at == '\\')
            g_string_append_printf(out, "\\%03o", *at);
        else
            g_string_append_c(out, *at);
    }
    return g_string_free(g_string_append_c(out, '\''), FALSE);
}

char *text_shell_word(const char *text) {
    bool plain = *text;
    for (const char *at = text; *at; at++)
        plain = plain && (g_ascii_isalnum(*at) || strchr("_-./:,=+@", *at));
    if (plain)
        return g_strdup(text);
    g_autofree char *shown = text_one_line(text);
    return g_str_equal(shown, text) ? g_shell_quote(text) : dollar_quote(text);
}

char *text_clip(const char *text, size_t limit) {
    size_t length = strlen(text);
    if (length <= limit)
        return g_strdup(text);
    const char *head_end = g_utf8_find_prev_char(text, text + limit / 2 + 1);
    const char *tail = g_utf8_find_next_char(text + length - limit / 2 - 1, NULL);
    head_end = head_end ? head_end : text;
    return g_strdup_printf("%.*s\n[... %td bytes left out ...]\n%s", (int)(head_end - text), text,
                           tail - head_end, tail);
}

static bool same_letter(char a, char b) {
    return g_ascii_tolower(a) == g_ascii_tolower(b);
}

/* Edits without regard to case, a swap of neighbours being one; `limit` as soon as it is certain
 * that there are that many. */
static size_t distance(const char *a, const char *b, size_t limit) {
    size_t a_length = strlen(a);
    size_t b_length = strlen(b);
    if (MAX(a_length, b_length) - MIN(a_length, b_length) >= limit)
        return limit;
    size_t width = b_length + 1;
    g_autofree size_t *rows = g_new(size_t, 3 * width);
    for (size_t j = 0; j < width; j++)
        rows[j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows + i % 3 * width;
        const size_t *above = rows + (i + 2) % 3 * width;
        const size_t *two_above = rows + (i + 1) % 3 * width;
        size_t least = row[0] = i;
        for (size_t j = 1; j < width; j++) {
            size_t replace = above[j - 1] + !same_letter(a[i - 1], b[j - 1]);
            row[j] = MIN(replace, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                row[j] = MIN(row[j], two_above[j - 2] + 1);
            least = MIN(least, row[j]);
        }
        if (least >= limit)
            return limit;
    }
    return rows[a_length % 3 * width + b_length];
}

const char *text_nearest(const char *word, const char *const *candidates) {
    const char *nearest = NULL;
    size_t limit = strlen(word) < 12 ? 3 : 4;
    for (; *candidates; candidates++) {
        size_t found = distance(word, *candidates, limit);
        if (found < limit) {
            limit = found;
            nearest = *candidates;
        }
    }
    return nearest;
}

const char *text_nearest_in(const char *word, GPtrArray *candidates) {
    return text_nearest(word, (const char *const *)array_vector(candidates));
}

char *text_suggest(const char *word, const char *const *candidates) {
    const char *nearest = text_nearest(word, candidates);
    if (nearest)
        return g_strdup_printf("did you mean '%s'?", nearest);
    g_autofree char *all = g_strjoinv(", ", (char **)candidates);
    return g_strdup_printf("use one of: %s", all);
}

const char *text_interned(const char *format, ...) {
    g_autofree char *text = TEXT_FROM_FORMAT(format);
    return g_intern_string(text);
}
