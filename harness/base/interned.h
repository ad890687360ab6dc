/* Arrays that are kept once and never freed, as g_intern_string keeps strings. A struct that holds
 * only such values can be copied, and equal arrays have one address. They must not be changed. */
#pragma once

#include <glib.h>

void *intern_bytes(const void *bytes, size_t size);

/* A NULL-terminated vector of interned strings; NULL for NULL. */
char **texts_intern(const GPtrArray *texts);

/* The vector, which may be NULL, with the text at its end. */
char **texts_append(char **texts, const char *text);

/* The same, unless it has the text already. */
char **texts_with(char **texts, const char *text);

#define EACH_TEXT(text, texts) for (char **text = (texts); text && *text; text++) // NOLINT
/* For a vector in which keys and values alternate. */
#define EACH_PAIR(pair, texts) for (char **pair = (texts); pair && *pair; pair += 2) // NOLINT
