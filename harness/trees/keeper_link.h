/* The runner's side of the keeper, the process that gives others their working trees. There is at
 * most one, and while there is none, processes work in place. */
#pragma once

#include "base/error.h"

/* The trees will lie in the output folder. Start it before any runner, which then spares it. */
bool keeper_start(const char *out, GError **error);

/* Waits until it has removed the trees. */
void keeper_stop(void);

bool keeper_is_running(void);

/* False once it has failed a request, or has died. */
bool keeper_check(GError **error);

/* Removes the trees of runs that were killed together with their keeper. */
void keeper_remove_leftovers(const char *out);

/* Leaves a folder of irmatrix's own out of the trees, should it lie in the project. */
void keeper_share(const char *folder);

/* A request of trees/messages.h, with its words parted by spaces. The answer lacks its first
 * word, and is empty after a failure. */
GPtrArray *keeper_ask(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Gives a layer a copy of the file `content` at this real path. */
void keeper_put(guint layer, const char *path, const char *content);

/* Where a version's content lies. The caller frees it. */
char *keeper_content(guint version);

/* Between fork and exec: has the keeper trace this process as that writer, or ends the process.
 * trees/path_calls.h explains `only_writes`. */
void keeper_enter(guint writer, bool only_writes);
