/* The tests that CMake files give to ctest, and their properties. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *name;
    char *folder;           /* absolute: where its command runs */
    GPtrArray *command;     /* its words */
    GHashTable *properties; /* strings by name */
} Ctest;

/* A table of Ctest by name. */
GHashTable *ctests_new(void);

/* Acts on add_test, set_tests_properties and set_property, and returns false for any other. */
bool ctests_apply(GHashTable *tests, const char *folder, const char *command, GPtrArray *words);
