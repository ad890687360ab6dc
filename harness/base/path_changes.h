/* A table of the paths that have been written, and of those on which that bears. */
#pragma once

#include <glib.h>

typedef enum {
    CHANGED_ITSELF = 1 << 0,
    CHANGED_INSIDE = 1 << 1,    /* it is the folder of such a path */
    CHANGED_AS_MODULE = 1 << 2, /* an import of FOLDER/NAME may find such a path */
} PathChanges;

/* The table is one of table_by_string, and the paths are absolute. */
void path_changes_add(GHashTable *changes, const char *path);
PathChanges path_changes_of(GHashTable *changes, const char *path);
