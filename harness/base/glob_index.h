/* Finds which of many globs match a text, without trying each. */
#pragma once

#include <glib.h>

typedef struct GlobIndex GlobIndex;

GlobIndex *glob_index_new(void);
void glob_index_free(GlobIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GlobIndex, glob_index_free)

/* Borrows the glob. */
void glob_index_add(GlobIndex *index, const char *glob, const void *value);

/* The values of the globs that match, in the order in which they were added. */
GPtrArray *glob_index_find(const GlobIndex *index, const char *text);
