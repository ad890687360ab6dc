/* OUT/files/COLUMN/: what each column's cases left in its tree. */
#pragma once

#include "base/error.h"

enum { MAX_KEPT_MIB = 100, MAX_KEPT_FILES = 1000 }; /* for each column */

typedef struct {
    GPtrArray *changed; /* paths from the root: what the project has otherwise, or lacks */
    GPtrArray *removed; /* and what it has, and a column removed */
    guint left_out;     /* past the limits, or where a file of the user's is in the way */
} KeptFiles;

/* Removes those of the last run, apart from any that the user has changed. */
void kept_files_remove(const char *out);

KeptFiles kept_files_write(const char *out);
void kept_files_clear(KeptFiles *kept);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KeptFiles, kept_files_clear)
