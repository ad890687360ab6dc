/* Splits a line of a rule file into words. */
#pragma once

#include "base/error.h"

typedef struct {
    char *text; /* without its double quotes; backslashes are still there */
    bool quoted;
    size_t start, end; /* offsets in the line, quotes included */
} Word;

/* An array of Word. *comment points into the line, after the '#', or at its end. */
GPtrArray *words_split(const char *line, const char **comment, GError **error);

/* The word as an argument: a backslash escapes only a quote, a space, '#' or itself. */
char *word_value(const Word *word);

/* The glob as one word of a rule, quoted if it has to be. The caller frees it. */
char *word_for_glob(const char *glob);

/* The same, always quoted. */
char *word_quoted(const char *glob);

/* The index of `word` in `choices`, in any letter case. Otherwise -1, and an error that suggests
 * one: "unknown WHAT 'word'; ...". */
int word_choose(const char *word, const char *const *choices, const char *what, GError **error);
