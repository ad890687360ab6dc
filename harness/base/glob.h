/* Globs in which only * and ? are wild and a backslash escapes. A * crosses folders. */
#pragma once

#include <stdbool.h>

bool glob_matches(const char *glob, const char *text);

/* The one text that the glob matches, or NULL if it has a wild card. The caller frees it. */
char *glob_literal(const char *glob);

/* A glob that matches only this text. The caller frees it. */
char *glob_escape(const char *text);

/* Over all texts that the glob matches and that a printf format can give, whose fields are all %s:
 * the most letters that both spell out. Negative if there is no such text. */
int glob_letters_in_format(const char *glob, const char *format);
