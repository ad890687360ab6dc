/* The processes that outlast one job: fork servers, and the reapers that start children. */
#pragma once

#include "plan/process_spec.h"
#include "reuse/trace.h"

typedef struct Pool Pool;

typedef struct {
    int socket;
    const char *key;     /* ProcessSpec.server_key; NULL for cmocka */
    unsigned generation; /* of its fork server, so that one from a replaced fork server is not used
                            again */
} Reaper;

/* Makes this process a subreaper, and a scratch folder. Only traced fork servers can share
 * imports. */
Pool *pool_new(bool is_traced, GError **error);

/* Ends every descendant and removes the scratch folder. */
void pool_free(Pool *pool);

/* A path in the scratch folder that no other call returns. The caller frees it. */
char *pool_fresh_path(Pool *pool);

/* An empty folder at a fresh path, until it is given back to be removed. */
char *pool_take_folder(Pool *pool, GError **error);
void pool_return_folder(Pool *pool, char *folder);

/* Counts the jobs that need the spec's fork server. One that none needs may make room for another.
 */
void pool_count_need(Pool *pool, const ProcessSpec *spec, int change);

/* Whether the spec's fork server is ready. It is started if there is room. */
bool pool_warm(Pool *pool, const ProcessSpec *spec);

/* Whether it has been started, and is not ready yet. */
bool pool_is_warming(Pool *pool, const ProcessSpec *spec);

/* Forgets fork servers that have died, so that they are replaced. False if one could not start. */
bool pool_check(Pool *pool, GError **error);

bool pool_take_reaper(Pool *pool, const ProcessSpec *spec, Reaper *reaper, GError **error);
void pool_return_reaper(Pool *pool, Reaper reaper);

/* For a reaper whose child died before it took its request, as only a spare can. */
void pool_discard_reaper(Pool *pool, Reaper reaper);

/* Keeps a spare for the spec's next job: a child that imports Paddle before it has a request. */
void pool_start_ahead(Pool *pool, const ProcessSpec *spec);
void pool_end_spares(Pool *pool);

/* Marks a process as ours, or no longer so. pool_sweep kills the children that are not. */
void pool_own(Pool *pool, pid_t process, bool owned);
void pool_sweep(Pool *pool, char *names, size_t size);

const char *pool_scratch(const Pool *pool);

/* That of the fork server that serves the spec now, borrowed; NULL if there is none. */
Trace *pool_server_trace(Pool *pool, const ProcessSpec *spec);

/* Remarks on the imports that were not shared, each once. The array is borrowed. */
void pool_add_note(Pool *pool, const char *note);
GPtrArray *pool_notes(const Pool *pool);

/* Ends the fork servers of which an input has since changed. Returns whether it ended any. Only
 * those that start after the first call are sure to be kept by the next. */
bool pool_retire_outdated(Pool *pool);
