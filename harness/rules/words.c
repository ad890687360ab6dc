#include "rules/words.h"

#include "base/text.h"
#include "rules/source.h"

#include <string.h>

static void word_free(void *word) {
    g_free(((Word *)word)->text);
    g_free(word);
}

static const char *skip_space(const char *at) {
    while (g_unichar_isspace(g_utf8_get_char(at)) || source_start(at) != at)
        at = g_utf8_next_char(at);
    return at;
}

static Word *read_word(const char *line, const char *at, GError **error) {
    Word word = {.start = at - line};
    g_autoptr(GString) text = g_string_new(NULL);
    bool inside_quotes = false;
    for (; *at && (inside_quotes || skip_space(at) == at); at = g_utf8_next_char(at)) {
        if (*at == '"') {
            inside_quotes = !inside_quotes;
            word.quoted = true;
            continue;
        }
        if (*at == '\\' && !at[1])
            return fail_null(error, "a backslash ends the line; put the whole rule on one line");
        if (*at == '\\')
            g_string_append_c(text, *at++);
        g_string_append_unichar(text, g_utf8_get_char(at));
    }
    if (inside_quotes)
        return fail_null(error,
                         "a double quote is not closed; close it, or write \\\" for the character");
    word.end = at - line;
    word.text = g_strdup(text->str);
    return g_memdup2(&word, sizeof word);
}

GPtrArray *words_split(const char *line, const char **comment, GError **error) {
    if (!g_utf8_validate(line, -1, NULL))
        return fail_null(error, "this line is not UTF-8; save the file as UTF-8");
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(word_free);
    const char *at = skip_space(line);
    while (*at && *at != '#') {
        Word *word = read_word(line, at, error);
        if (!word)
            return NULL;
        g_ptr_array_add(words, word);
        at = skip_space(line + word->end);
    }
    *comment = at + (*at == '#');
    return g_steal_pointer(&words);
}

char *word_value(const Word *word) {
    GString *value = g_string_new(NULL);
    for (const char *at = word->text; *at; at++) {
        at += at[0] == '\\' && at[1] && strchr("\"\\ #", at[1]);
        g_string_append_c(value, *at);
    }
    return g_string_free(value, FALSE);
}

static GString *escape_quotes(const char *glob) {
    GString *word = g_string_new(NULL);
    for (const char *at = glob; *at; at++) {
        if (*at == '"' || (*at == '\\' && !at[1]))
            g_string_append_c(word, '\\');
        else if (*at == '\\')
            g_string_append_c(word, *at++);
        g_string_append_c(word, *at);
    }
    return word;
}

static char *in_quotes(GString *word) {
    return g_string_free(g_string_append_c(g_string_prepend_c(word, '"'), '"'), FALSE);
}

char *word_quoted(const char *glob) {
    return in_quotes(escape_quotes(glob));
}

char *word_for_glob(const char *glob) {
    GString *word = g_string_prepend(escape_quotes(glob), *glob == '@' ? "\\" : "");
    bool plain = *glob != '#' && g_ascii_strcasecmp(glob, "if") != 0;
    for (const char *at = glob; *at; at++)
        plain = plain && g_ascii_isgraph(*at);
    return plain ? g_string_free(word, FALSE) : in_quotes(word);
}

int word_choose(const char *word, const char *const *choices, const char *what, GError **error) {
    for (int i = 0; choices[i]; i++)
        if (g_ascii_strcasecmp(word, choices[i]) == 0)
            return i;
    g_autofree char *hint = text_suggest(word, choices);
    fail(error, "unknown %s '%s'; %s", what, word, hint);
    return -1;
}
