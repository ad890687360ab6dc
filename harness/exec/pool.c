#include "exec/pool.h"

#include "base/list.h"
#include "base/places.h"
#include "base/processes.h"
#include "base/tree.h"
#include "exec/parent.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/stat.h>

/* A parent holds a few hundred MB. */
enum { MOST_PARENTS = 12, MOST_KILLED_STARTS = 3, MOST_INHERITED = 256 };

/* The parent for one key, or none for cmocka, and its idle keepers. */
typedef struct {
    Parent *parent;
    GArray *idle; /* of sockets */
    unsigned generation;
    int needs;
    int killed_starts;
} Family;

struct Pool {
    char *scratch;
    int scratch_lock; /* see keeper_watch */
    unsigned paths;
    GPtrArray *empty_folders;
    bool list_inputs;
    GHashTable *families; /* by Setup.parent */
    GPtrArray *living;    /* the families that have a parent */
    GArray *owned;        /* of pid_t; it starts with the children that this process inherited */
    guint inherited;
    GError *error;
};

static void disband(Family *family) {
    g_clear_pointer(&family->parent, parent_free);
    for (guint i = 0; i < family->idle->len; i++)
        close(g_array_index(family->idle, int, i));
    g_array_set_size(family->idle, 0);
    family->generation++;
}

static void family_free(void *family) {
    disband(family);
    g_array_unref(((Family *)family)->idle);
    g_free(family);
}

static Family *family_of(Pool *pool, const char *key) {
    Family *family = g_hash_table_lookup(pool->families, key);
    if (!family) {
        family = g_new0(Family, 1);
        family->idle = g_array_new(FALSE, FALSE, sizeof(int));
        g_hash_table_insert(pool->families, (char *)key, family);
    }
    return family;
}

Pool *pool_new(bool list_inputs, GError **error) {
    g_autofree char *scratch = g_dir_make_tmp("irmatrix-XXXXXX", error);
    if (!scratch) {
        g_prefix_error(error, "TMPDIR must name a folder that can be written: ");
        return NULL;
    }
    Pool *pool = g_new0(Pool, 1);
    pool->scratch = g_canonicalize_filename(scratch, NULL);
    pool->scratch_lock = open(scratch, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    flock(pool->scratch_lock, LOCK_EX);
    pool->list_inputs = list_inputs;
    pool->families = g_hash_table_new_full(NULL, NULL, NULL, family_free);
    pool->living = g_ptr_array_new();
    pool->empty_folders = list_of_strings();
    pool->owned = g_array_new(FALSE, FALSE, sizeof(pid_t));
    /* As with `irmatrix run > >(tee log)`, where tee is this process's child. */
    pid_t inherited[MOST_INHERITED];
    pool->inherited = processes_children(inherited, MOST_INHERITED);
    g_array_append_vals(pool->owned, inherited, pool->inherited);
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    return pool;
}

void pool_free(Pool *pool) {
    g_hash_table_unref(pool->families);
    g_array_set_size(pool->owned, pool->inherited);
    pool_sweep(pool, NULL, 0);
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    tree_remove(pool->scratch);
    close(pool->scratch_lock);
    g_free(pool->scratch);
    g_ptr_array_unref(pool->living);
    g_ptr_array_unref(pool->empty_folders);
    g_array_unref(pool->owned);
    g_clear_error(&pool->error);
    g_free(pool);
}

char *pool_fresh_path(Pool *pool) {
    return g_strdup_printf("%s/%u", pool->scratch, ++pool->paths);
}

char *pool_take_folder(Pool *pool, GError **error) {
    g_autofree char *folder = pool_fresh_path(pool);
    GPtrArray *empty = pool->empty_folders;
    g_autofree char *used = empty->len ? g_ptr_array_steal_index(empty, empty->len - 1) : NULL;
    if (used ? rename(used, folder) == 0 : mkdir(folder, 0700) == 0)
        return g_steal_pointer(&folder);
    fail_errno(error, "cannot make the temporary folder %s", folder);
    return NULL;
}

/* An untouched folder is kept for renaming: on a disk that discards freed blocks, removing it takes
 * longer than a whole cmocka cell. */
void pool_return_folder(Pool *pool, char *folder) {
    struct stat status;
    bool intact = lstat(folder, &status) == 0 && status.st_mode == (S_IFDIR | 0700);
    g_autoptr(GDir) entries = intact ? g_dir_open(folder, 0, NULL) : NULL;
    if (entries && !g_dir_read_name(entries)) {
        g_ptr_array_add(pool->empty_folders, folder);
    } else {
        tree_remove(folder);
        g_free(folder);
    }
}

void pool_count_need(Pool *pool, const Setup *setup, int change) {
    family_of(pool, setup->parent)->needs += change;
}

static void retire(Pool *pool, Family *family) {
    pool_own(pool, family->parent->process, false);
    g_ptr_array_remove(pool->living, family);
    disband(family);
}

static bool make_room(Pool *pool) {
    for (guint i = pool->living->len; i-- > 0 && pool->living->len >= MOST_PARENTS;)
        if (((Family *)pool->living->pdata[i])->needs == 0)
            retire(pool, pool->living->pdata[i]);
    return pool->living->len < MOST_PARENTS;
}

static bool start_parent(Pool *pool, Family *family, const Setup *setup, GError **error) {
    g_autofree char *files = pool_fresh_path(pool);
    family->parent = parent_start(setup, pool->scratch, files, pool->list_inputs, error);
    if (!family->parent)
        return false;
    g_ptr_array_add(pool->living, family);
    pool_own(pool, family->parent->process, true);
    return true;
}

bool pool_warm(Pool *pool, const Setup *setup) {
    if (!setup->parent)
        return true;
    Family *family = family_of(pool, setup->parent);
    if (!family->parent && !pool->error && make_room(pool))
        start_parent(pool, family, setup, &pool->error);
    return family->parent && family->parent->state == PARENT_READY;
}

bool pool_check(Pool *pool, GError **error) {
    for (guint i = pool->living->len; i-- > 0;) {
        Family *family = pool->living->pdata[i];
        Parent *parent = family->parent;
        if (parent->state != PARENT_GONE)
            continue;
        bool hopeless = !parent->killed || ++family->killed_starts >= MOST_KILLED_STARTS;
        if (parent->failure && hopeless && !pool->error)
            pool->error = g_steal_pointer(&parent->failure);
        retire(pool, family);
    }
    if (!pool->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&pool->error));
    return false;
}

static void restore_signals(void *unused) {
    signal(SIGXFSZ, SIG_DFL);
}

static bool start_cmocka_keeper(Pool *pool, int socket, GError **error) {
    g_autofree char *program = place_support("irmatrix-keeper");
    GPid process;
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, (const char *[]){program, pool->scratch, NULL}, NULL,
            G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
            restore_signals, NULL, -1, -1, -1, &socket, (int[]){3}, 1, &process, NULL, NULL, NULL,
            error))
        return false;
    pool_own(pool, process, true);
    return true;
}

static int take_idle(Family *family) {
    while (family->idle->len) {
        struct pollfd hung_up = {g_array_index(family->idle, int, family->idle->len - 1)};
        g_array_set_size(family->idle, family->idle->len - 1);
        if (poll(&hung_up, 1, 0) == 0)
            return hung_up.fd;
        close(hung_up.fd);
    }
    return -1;
}

bool pool_take_keeper(Pool *pool, const Setup *setup, Keeper *keeper, GError **error) {
    Family *family = family_of(pool, setup->parent);
    *keeper = (Keeper){take_idle(family), setup->parent, family->generation};
    if (keeper->socket >= 0)
        return true;
    if (setup->parent && !family->parent) {
        make_room(pool); /* a job that is already under way does not wait for room */
        if (!start_parent(pool, family, setup, error))
            return false;
    }
    int sockets[2];
    if (!packet_pair(sockets, error))
        return false;
    if (family->parent)
        parent_fork_keeper(family->parent, sockets[1]);
    bool started = family->parent || start_cmocka_keeper(pool, sockets[1], error);
    close(sockets[1]);
    if (started)
        keeper->socket = sockets[0];
    else
        close(sockets[0]);
    return started;
}

void pool_return_keeper(Pool *pool, Keeper keeper) {
    Family *family = family_of(pool, keeper.key);
    if (family->generation == keeper.generation)
        g_array_append_val(family->idle, keeper.socket);
    else
        close(keeper.socket);
}

void pool_own(Pool *pool, pid_t process, bool owned) {
    guint at = pool->inherited;
    while (at < pool->owned->len && g_array_index(pool->owned, pid_t, at) != process)
        at++;
    if (owned && at == pool->owned->len)
        g_array_append_val(pool->owned, process);
    else if (!owned && at < pool->owned->len)
        g_array_remove_index_fast(pool->owned, at);
}

void pool_sweep(Pool *pool, char *names, size_t size) {
    processes_sweep((const pid_t *)pool->owned->data, pool->owned->len, names, size);
}

void pool_inputs(const Pool *pool, GHashTable *paths) {
    EACH (Family, family, pool->living)
        EACH (char, path, family->parent->inputs)
            g_hash_table_add(paths, g_strdup(path));
}

void pool_restart(Pool *pool) {
    while (pool->living->len)
        retire(pool, pool->living->pdata[0]);
}
