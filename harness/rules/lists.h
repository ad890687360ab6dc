/* Reads the lists that @FILE[:NAME] names, in place and without executing them. */
#pragma once

#include "base/error.h"

typedef struct {
    char *name;
    int line;
} ListEntry;

/* An array of ListEntry. `path` only names the text in errors. */
GPtrArray *lists_parse(const char *text, const char *path, const char *name, GError **error);
