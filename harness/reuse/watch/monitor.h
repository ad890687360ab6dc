/* Hears, through inotify and the main loop, which files are saved, moved or removed. */
#pragma once

#include "base/error.h"

typedef struct Monitor Monitor;

Monitor *monitor_new(GError **error);
void monitor_free(Monitor *monitor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Monitor, monitor_free)

/* Watches a folder and those below it, new ones included, except `skipped` and what a search for
 * tests passes over. Paths are absolute. */
bool monitor_add_tree(Monitor *monitor, const char *folder, const char *skipped, GError **error);

bool monitor_add_folder(Monitor *monitor, const char *folder, GError **error);

/* Watches one file, which need not exist. If it changed after `since` (g_get_real_time), before
 * anybody was listening, that counts as a change now. */
bool monitor_add_file(Monitor *monitor, const char *path, gint64 since, GError **error);

/* The set of paths that changed since the last call. It holds "" if changes were missed, and
 * "FOLDER/" for a folder that has come or gone. */
GHashTable *monitor_take_changes(Monitor *monitor);
