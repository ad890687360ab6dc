#include "runner/process/pool.h"

#include "base/array.h"
#include "base/places.h"
#include "base/processes.h"
#include "base/tree.h"
#include "runner/process/fork_server.h"
#include "trees/keeper_link.h"
#include "trees/visit.h"

#include "base/json.h"
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/stat.h>

/* A fork server holds a few hundred MB. */
enum {
    MAX_FORK_SERVERS = 12,
    MAX_SHARING_SERVERS = 24,
    MAX_KILLED_STARTS = 3,
    MAX_INHERITED = 256
};

/* The fork server for one key, or none for cmocka, and its idle reapers. */
typedef struct ServerSlot {
    ForkServer *server;
    struct ServerSlot
        *base; /* for a server with shared imports: the slot of the one that it forks from */
    bool sharing_failed; /* so its jobs go to that one */
    GArray *idle;        /* of sockets */
    int spare;           /* the socket of a reaper whose child was started ahead, or -1 */
    bool spare_failed;   /* so each child imports Paddle later, and has the failure as its own */
    unsigned generation;
    int needs;
    int killed_starts;
    bool preload_failed; /* so each child imports those modules, and has the failure as its own */
    guint interpreters;  /* in the run */
    const char *label;   /* of its own interpreter */
} ServerSlot;

struct Pool {
    char *scratch;
    int scratch_lock; /* see reaper_watch */
    unsigned paths;
    GPtrArray *empty_folders;
    bool is_traced;
    bool is_refreshed; /* between runs */
    GHashTable *slots; /* by ProcessSpec.server_key */
    GPtrArray *living; /* the slots that have a fork server */
    GArray *owned;     /* of pid_t; it starts with the children that this process inherited */
    guint inherited;
    GHashTable *lacking; /* for each missing module of a preload rule, the set of labels */
    GPtrArray *notes;
    GError *error;
};

static void end_spare(ServerSlot *slot) {
    if (slot->spare >= 0)
        close(slot->spare);
    slot->spare = -1;
}

static void stop_server(ServerSlot *slot) {
    end_spare(slot);
    g_clear_pointer(&slot->server, fork_server_free);
    for (guint i = 0; i < slot->idle->len; i++)
        close(g_array_index(slot->idle, int, i));
    g_array_set_size(slot->idle, 0);
    slot->generation++;
}

static void slot_free(void *slot) {
    stop_server(slot);
    g_array_unref(((ServerSlot *)slot)->idle);
    g_free(slot);
}

static ServerSlot *slot_of(Pool *pool, const char *key) {
    ServerSlot *slot = g_hash_table_lookup(pool->slots, key);
    if (!slot) {
        slot = g_new0(ServerSlot, 1);
        slot->spare = -1;
        slot->idle = g_array_new(FALSE, FALSE, sizeof(int));
        g_hash_table_insert(pool->slots, (char *)key, slot);
    }
    return slot;
}

Pool *pool_new(bool is_traced, GError **error) {
    g_autofree char *scratch = g_dir_make_tmp("irmatrix-XXXXXX", error);
    if (!scratch) {
        g_prefix_error(error, "TMPDIR must name a folder that can be written: ");
        return NULL;
    }
    Pool *pool = g_new0(Pool, 1);
    pool->scratch = g_canonicalize_filename(scratch, NULL);
    pool->scratch_lock = open(scratch, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    flock(pool->scratch_lock, LOCK_EX);
    keeper_share(pool->scratch);
    pool->is_traced = is_traced;
    pool->notes = array_of_strings();
    pool->slots = g_hash_table_new_full(NULL, NULL, NULL, slot_free);
    pool->living = g_ptr_array_new();
    pool->lacking = table_by_string((GDestroyNotify)g_hash_table_unref);
    pool->empty_folders = array_of_strings();
    pool->owned = g_array_new(FALSE, FALSE, sizeof(pid_t));
    /* As with `irmatrix run > >(tee log)`, where tee is this process's child. */
    pid_t inherited[MAX_INHERITED];
    pool->inherited = processes_children(inherited, MAX_INHERITED);
    g_array_append_vals(pool->owned, inherited, pool->inherited);
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    return pool;
}

void pool_free(Pool *pool) {
    g_hash_table_unref(pool->slots);
    g_array_set_size(pool->owned, pool->inherited);
    pool_sweep(pool, NULL, 0);
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    tree_remove(pool->scratch);
    close(pool->scratch_lock);
    g_free(pool->scratch);
    g_ptr_array_unref(pool->living);
    g_ptr_array_unref(pool->notes);
    g_hash_table_unref(pool->lacking);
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

void pool_count_need(Pool *pool, const ProcessSpec *spec, int change) {
    EACH_TEXT (key, spec->servers)
        slot_of(pool, *key)->needs += change;
}

/* The place among the spec's servers of the last that has not failed to share. */
static guint level_for(Pool *pool, const ProcessSpec *spec) {
    guint level = 0;
    while (spec->servers[level + 1] && !slot_of(pool, spec->servers[level + 1])->sharing_failed)
        level++;
    return level;
}

static const char *key_for(Pool *pool, const ProcessSpec *spec) {
    return spec->servers ? spec->servers[level_for(pool, spec)] : NULL;
}

static void retire(Pool *pool, ServerSlot *slot) {
    for (guint i = pool->living->len; i-- > 0;)
        if (((ServerSlot *)pool->living->pdata[i])->base == slot)
            retire(pool, pool->living->pdata[i]);
    pool_own(pool, slot->server->process, false);
    g_ptr_array_remove(pool->living, slot);
    stop_server(slot);
}

/* A server with shared imports has most of its memory in common with its base, so the two kinds
 * are counted apart. */
static bool make_room(Pool *pool, bool shares) {
    guint count = 0;
    ServerSlot *unneeded = NULL;
    EACH (ServerSlot, slot, pool->living) {
        if ((slot->base != NULL) != shares)
            continue;
        count++;
        if (slot->needs == 0)
            unneeded = slot;
    }
    if (count < (shares ? MAX_SHARING_SERVERS : MAX_FORK_SERVERS))
        return true;
    if (unneeded)
        retire(pool, unneeded);
    return unneeded != NULL;
}

static bool has_core_for_sharing(const Pool *pool) {
    guint warming = 0;
    EACH (ServerSlot, slot, pool->living)
        warming += slot->base && slot->server->state == FORK_SERVER_WARMING;
    return warming < g_get_num_processors();
}

static bool start_server(Pool *pool, const ProcessSpec *spec, guint level, GError **error) {
    ServerSlot *slot = slot_of(pool, spec->servers[level]);
    slot->base = level ? slot_of(pool, spec->servers[level - 1]) : NULL;
    if (slot->base && !slot->base->server && !start_server(pool, spec, level - 1, error))
        return false;
    g_autofree char *files = pool_fresh_path(pool);
    slot->label = spec->task.python->label;
    slot->interpreters = spec->plan->interpreters->len;
    ForkServerOptions options = {.scratch = pool->scratch,
                                 .files = files,
                                 .is_traced = pool->is_traced,
                                 .may_be_kept = pool->is_refreshed,
                                 .preloads = !slot->preload_failed};
    slot->server = slot->base
                       ? fork_server_start_sharing(slot->base->server, spec,
                                                   spec->task.shared[level - 1], options, error)
                       : fork_server_start(spec, options, error);
    if (!slot->server)
        return false;
    g_ptr_array_add(pool->living, slot);
    pool_own(pool, slot->server->process, !slot->base);
    return true;
}

/* The first of the spec's servers that is not ready, or else the last. */
static guint next_level(Pool *pool, const ProcessSpec *spec) {
    guint last = level_for(pool, spec);
    for (guint level = 0; level < last; level++) {
        const ForkServer *server = slot_of(pool, spec->servers[level])->server;
        if (!server || server->state != FORK_SERVER_READY)
            return level;
    }
    return last;
}

/* One level at a time, so that a server which only waits for its base takes no group's core. */
bool pool_warm(Pool *pool, const ProcessSpec *spec) {
    if (!spec->servers)
        return true;
    guint level = next_level(pool, spec);
    ServerSlot *slot = slot_of(pool, spec->servers[level]);
    if (!slot->server && !pool->error && (!level || has_core_for_sharing(pool)) &&
        make_room(pool, level > 0))
        start_server(pool, spec, level, &pool->error);
    return slot->server && slot->server->state == FORK_SERVER_READY;
}

bool pool_is_warming(Pool *pool, const ProcessSpec *spec) {
    if (!spec->servers)
        return false;
    const ForkServer *server = slot_of(pool, spec->servers[next_level(pool, spec)])->server;
    return server && server->state == FORK_SERVER_WARMING;
}

/* A module that no interpreter has is a mistake in the rule, not a fault of one column. */
static bool is_missing_everywhere(Pool *pool, const ServerSlot *slot) {
    const char *module = slot->server->missing_module;
    if (!module)
        return false;
    GHashTable *labels = g_hash_table_lookup(pool->lacking, module);
    if (!labels)
        g_hash_table_insert(pool->lacking, g_strdup(module), labels = g_hash_table_new(NULL, NULL));
    g_hash_table_add(labels, (char *)slot->label);
    return g_hash_table_size(labels) == slot->interpreters;
}

/* Whether a fork server that never became ready is worth starting again. */
static bool may_start_again(Pool *pool, ServerSlot *slot) {
    if (slot->server->killed && ++slot->killed_starts < MAX_KILLED_STARTS)
        return true;
    slot->preload_failed = slot->server->preloading && !is_missing_everywhere(pool, slot);
    return slot->preload_failed;
}

bool pool_check(Pool *pool, GError **error) {
    for (guint i = pool->living->len; i-- > 0;) {
        ServerSlot *slot = pool->living->pdata[i];
        ForkServer *server = slot->server;
        EACH (char, note, server->notes)
            pool_add_note(pool, note);
        g_ptr_array_set_size(server->notes, 0);
        if (server->state != FORK_SERVER_GONE)
            continue;
        slot->sharing_failed = slot->base && server->failure;
        if (!slot->base && server->failure && !may_start_again(pool, slot) && !pool->error)
            pool->error = g_steal_pointer(&server->failure);
        retire(pool, slot);
    }
    if (!pool->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&pool->error));
    return false;
}

static void prepare_reaper(void *visit) {
    signal(SIGXFSZ, SIG_DFL);
    visit_enter(visit);
}

static bool start_program_reaper(Pool *pool, int socket, GError **error) {
    g_autofree char *program = place_support("irmatrix-reaper");
    GPid process;
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, (const char *[]){program, pool->scratch, NULL}, NULL,
            G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
            prepare_reaper, visit_of_servers((Column){.mode = ""}), -1, -1, -1, &socket, (int[]){3},
            1, &process, NULL, NULL, NULL, error))
        return false;
    pool_own(pool, process, true);
    return true;
}

static int take_idle(ServerSlot *slot) {
    while (slot->idle->len) {
        struct pollfd hung_up = {g_array_index(slot->idle, int, slot->idle->len - 1)};
        g_array_set_size(slot->idle, slot->idle->len - 1);
        if (poll(&hung_up, 1, 0) == 0)
            return hung_up.fd;
        close(hung_up.fd);
    }
    return -1;
}

static bool take_reaper(Pool *pool, const ProcessSpec *spec, Reaper *reaper, GError **error) {
    ServerSlot *slot = slot_of(pool, key_for(pool, spec));
    *reaper = (Reaper){take_idle(slot), key_for(pool, spec), slot->generation};
    if (reaper->socket >= 0)
        return true;
    if (spec->server_key && !slot->server) {
        make_room(pool, false); /* a job that is already under way does not wait for room */
        if (!start_server(pool, spec, level_for(pool, spec), error))
            return false;
    }
    int sockets[2];
    if (!packet_pair(sockets, error))
        return false;
    if (slot->server)
        fork_server_fork_reaper(slot->server, sockets[1]);
    bool started = slot->server || start_program_reaper(pool, sockets[1], error);
    close(sockets[1]);
    if (started)
        reaper->socket = sockets[0];
    else
        close(sockets[0]);
    return started;
}

bool pool_take_reaper(Pool *pool, const ProcessSpec *spec, Reaper *reaper, GError **error) {
    ServerSlot *slot = slot_of(pool, key_for(pool, spec));
    *reaper = (Reaper){slot->spare, key_for(pool, spec), slot->generation};
    slot->spare = -1;
    return reaper->socket >= 0 || take_reaper(pool, spec, reaper, error);
}

void pool_start_ahead(Pool *pool, const ProcessSpec *spec) {
    ServerSlot *slot = slot_of(pool, key_for(pool, spec));
    Reaper reaper;
    if (slot->spare >= 0 || slot->spare_failed || !take_reaper(pool, spec, &reaper, NULL))
        return;
    g_autofree char *log = pool_fresh_path(pool);
    g_autoptr(json_t) request = json_pack("{so}", "ahead", json_text(log));
    g_autofree char *text = json_dumps(request, JSON_COMPACT);
    /* Every request comes with a descriptor, though a spare has no use for one. */
    packet_send(reaper.socket, text, strlen(text), STDERR_FILENO);
    slot->spare = reaper.socket;
}

void pool_end_spares(Pool *pool) {
    EACH (ServerSlot, slot, pool->living)
        end_spare(slot);
}

void pool_discard_reaper(Pool *pool, Reaper reaper) {
    ServerSlot *slot = slot_of(pool, reaper.key);
    slot->spare_failed = true;
    end_spare(slot);
    close(reaper.socket);
}

void pool_return_reaper(Pool *pool, Reaper reaper) {
    ServerSlot *slot = slot_of(pool, reaper.key);
    if (slot->generation == reaper.generation)
        g_array_append_val(slot->idle, reaper.socket);
    else
        close(reaper.socket);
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

const char *pool_scratch(const Pool *pool) {
    return pool->scratch;
}

Trace *pool_server_trace(Pool *pool, const ProcessSpec *spec) {
    const ForkServer *server = slot_of(pool, key_for(pool, spec))->server;
    return server ? server->trace : NULL;
}

void pool_add_note(Pool *pool, const char *note) {
    if (!array_has_string(pool->notes, note))
        g_ptr_array_add(pool->notes, g_strdup(note));
}

GPtrArray *pool_notes(const Pool *pool) {
    return pool->notes;
}

bool pool_retire_outdated(Pool *pool) {
    pool->is_refreshed = true;
    guint count = pool->living->len;
    for (guint i = count; i-- > 0;) {
        ServerSlot *slot = pool->living->pdata[i];
        const ForkServer *server = slot->server;
        if (server->state != FORK_SERVER_READY || !server->trace ||
            trace_is_outdated(server->trace))
            retire(pool, slot);
    }
    return pool->living->len < count;
}
