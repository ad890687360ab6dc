/* The processes that outlast one job: warm parents, and the keepers that start children. */
#pragma once

#include "plan/setup.h"

typedef struct Pool Pool;

typedef struct {
    int socket;
    const char *key;     /* Setup.parent; NULL for cmocka */
    unsigned generation; /* of its parent, so that one from a replaced parent is not used again */
} Keeper;

/* Makes this process a subreaper, and a scratch folder. With `list_inputs`, see pool_inputs. */
Pool *pool_new(bool list_inputs, GError **error);

/* Ends every descendant and removes the scratch folder. */
void pool_free(Pool *pool);

/* A path in the scratch folder that no other call returns. The caller frees it. */
char *pool_fresh_path(Pool *pool);

/* An empty folder at a fresh path, until it is given back to be removed. */
char *pool_take_folder(Pool *pool, GError **error);
void pool_return_folder(Pool *pool, char *folder);

/* Counts the jobs that need the setup's parent. One that none needs may make room for another. */
void pool_count_need(Pool *pool, const Setup *setup, int change);

/* Whether the setup's parent is ready. It is started if there is room. */
bool pool_warm(Pool *pool, const Setup *setup);

/* Forgets parents that have died, so that they are replaced. False if one could not start. */
bool pool_check(Pool *pool, GError **error);

bool pool_take_keeper(Pool *pool, const Setup *setup, Keeper *keeper, GError **error);
void pool_return_keeper(Pool *pool, Keeper keeper);

/* Marks a process as ours, or no longer so. pool_sweep kills the children that are not. */
void pool_own(Pool *pool, pid_t process, bool owned);
void pool_sweep(Pool *pool, char *names, size_t size);

/* Adds the absolute paths of all that the parents have loaded to a set that owns its strings. */
void pool_inputs(const Pool *pool, GHashTable *paths);

/* Ends the parents, so that the next jobs get fresh ones. */
void pool_restart(Pool *pool);
