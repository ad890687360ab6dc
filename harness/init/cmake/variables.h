/* CMake's variables, and how they turn a command's arguments into words. */
#pragma once

#include "init/cmake/syntax.h"

#include <stdbool.h>

enum { CMAKE_MAX_DEPTH = 100, CMAKE_MAX_VALUE_BYTES = 1 << 20 };

typedef struct CmakeScope {
    struct CmakeScope *parent;
    GHashTable *variables;
} CmakeScope;

CmakeScope cmake_scope_new(CmakeScope *parent);
void cmake_scope_clear(CmakeScope *scope);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CmakeScope, cmake_scope_clear)

/* NULL stands for a variable that is not defined. */
const char *cmake_get(const CmakeScope *scope, const char *name);
void cmake_set(CmakeScope *scope, const char *name, const char *value);
void cmake_set_list(CmakeScope *scope, const char *name, char **items, guint count);

/* The items of a list, without the empty ones. `list` may be NULL. */
GPtrArray *cmake_split(const char *list);

/* CMake's kind of regular expression, or NULL if it is none. */
GRegex *cmake_regex(const char *pattern);

/* An array of strings, or NULL past the limits. `quoted` gets the set of those that were quoted. */
GPtrArray *cmake_words(const CmakeScope *scope, const CmakeCommand *command, GHashTable *quoted);
