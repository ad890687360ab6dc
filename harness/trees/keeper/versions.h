/* What a path was at some moment, kept so that it can be read later, or put into another layer. */
#pragma once

#include "trees/keeper/writer.h"

/* A version's content lies there under its number. */
void versions_set_folder(const char *folder);

/* Makes a version of each path that the writer has touched, and adds three words for each to
 * `answer`: its number, its VersionKind, and its path from the root. A file that is still being
 * written waits for the last save. Returns 0 or an errno, as does the next. */
int versions_save(LayerWriter *writer, bool is_last, GPtrArray *answer);

int version_restore(Layer *layer, guint number);
