#include "reuse/watch/monitor.h"

#include "base/array.h"
#include "base/files.h"
#include "reuse/trace_format.h"

#include <errno.h>
#include <glib-unix.h>
#include <sys/inotify.h>

struct Monitor {
    int inotify;
    guint source;
    GHashTable *folders;     /* by watch number, the array of paths that lead to that folder */
    GHashTable *watched;     /* the set of those paths */
    GHashTable *trees;       /* the set of those whose new folders are watched too */
    GHashTable *files;       /* the set given to monitor_add_file */
    GHashTable *above_files; /* the set of the folders that hold those, at any depth */
    GHashTable *changes;
};

bool monitor_add_folder(Monitor *monitor, const char *folder, GError **error) {
    if (g_hash_table_contains(monitor->watched, folder))
        return true;
    int number = inotify_add_watch(monitor->inotify, folder,
                                   IN_CLOSE_WRITE | IN_MOVE | IN_DELETE | IN_CREATE | IN_MOVE_SELF |
                                       IN_ONLYDIR);
    if (number < 0)
        return errno != ENOSPC ||
               fail(error, "cannot watch %s: raise the sysctl fs.inotify.max_user_watches", folder);
    if (!g_hash_table_contains(monitor->folders, GINT_TO_POINTER(number)))
        g_hash_table_insert(monitor->folders, GINT_TO_POINTER(number), array_of_strings());
    g_ptr_array_add(g_hash_table_lookup(monitor->folders, GINT_TO_POINTER(number)),
                    g_strdup(folder));
    g_hash_table_add(monitor->watched, g_strdup(folder));
    return true;
}

static bool add_tree(Monitor *monitor, const char *folder, const char *skipped, bool is_new,
                     GError **error) {
    if (g_strcmp0(folder, skipped) == 0 || !g_hash_table_add(monitor->trees, g_strdup(folder)))
        return true;
    if (!monitor_add_folder(monitor, folder, error))
        return false;
    g_autoptr(GPtrArray) names = folder_names(folder, NULL);
    EACH (char, name, names) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (is_new)
            g_hash_table_add(monitor->changes, g_strdup(path));
        if (g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
            !folder_is_skipped(path) && !add_tree(monitor, path, skipped, is_new, error))
            return false;
    }
    return true;
}

bool monitor_add_tree(Monitor *monitor, const char *folder, const char *skipped, GError **error) {
    return add_tree(monitor, folder, skipped, false, error);
}

bool monitor_add_file(Monitor *monitor, const char *path, gint64 since, GError **error) {
    /* Each folder above it, since any of them may be replaced, or be yet to come. */
    g_autofree char *folder = g_strdup(path);
    for (char *slash; (slash = strrchr(folder, '/')) != folder;) {
        *slash = '\0';
        if (g_hash_table_contains(monitor->above_files, folder))
            break;
        if (!monitor_add_folder(monitor, folder, error))
            return false;
        g_hash_table_add(monitor->above_files, g_strdup(folder));
    }
    struct stat status;
    if (g_hash_table_add(monitor->files, g_strdup(path)) && stat(path, &status) == 0 &&
        !S_ISDIR(status.st_mode) && change_time_of(path, &status) / 1000 > since)
        g_hash_table_add(monitor->changes, g_strdup(path));
    return true;
}

static gboolean is_within(void *path, void *value, void *folder) {
    return path_is_within(path, folder);
}

/* A watch follows its folder to wherever that is moved. So the paths are watched anew, whatever is
 * there now, and all of it counts as changed. */
static void renew_folder(Monitor *monitor, const char *folder) {
    g_hash_table_foreach_remove(monitor->watched, is_within, (char *)folder);
    g_hash_table_foreach_remove(monitor->trees, is_within, (char *)folder);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, monitor->above_files);
    for (void *path; g_hash_table_iter_next(&iterator, &path, NULL);)
        if (path_is_within(path, folder))
            monitor_add_folder(monitor, path, NULL);
    g_hash_table_add(monitor->changes, g_strconcat(folder, "/", NULL));
}

static void note(Monitor *monitor, const struct inotify_event *event) {
    if (event->mask & IN_Q_OVERFLOW)
        g_hash_table_add(monitor->changes, g_strdup(""));
    const GPtrArray *folders = g_hash_table_lookup(monitor->folders, GINT_TO_POINTER(event->wd));
    for (guint i = folders ? folders->len : 0; i-- > 0;) {
        const char *folder = folders->pdata[i];
        g_autofree char *path = g_build_filename(folder, event->len ? event->name : NULL, NULL);
        bool is_known = g_hash_table_contains(monitor->watched, path) ||
                        g_hash_table_contains(monitor->above_files, path);
        if (is_known && !strstr(path, "/__pycache__"))
            renew_folder(monitor, path);
        /* A new file is still empty, and its close follows. */
        if (event->mask & IN_ISDIR || !(event->mask & IN_CREATE) ||
            g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            g_hash_table_add(monitor->changes, g_strdup(path));
        if (event->mask & IN_ISDIR && event->mask & (IN_CREATE | IN_MOVED_TO) &&
            g_hash_table_contains(monitor->trees, folder) && !folder_is_skipped(path))
            add_tree(monitor, path, NULL, true, NULL);
    }
}

static gboolean on_events(int inotify, GIOCondition condition, void *monitor) {
    _Alignas(struct inotify_event) char bytes[1 << 16];
    ssize_t length = read(inotify, bytes, sizeof bytes);
    for (ssize_t at = 0; at < length;) {
        const struct inotify_event *event = (const struct inotify_event *)(bytes + at);
        note(monitor, event);
        at += (ssize_t)(sizeof *event + event->len);
    }
    return G_SOURCE_CONTINUE;
}

Monitor *monitor_new(GError **error) {
    int inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (inotify < 0) {
        fail_errno(error, "cannot watch files (see the sysctl fs.inotify.max_user_instances)");
        return NULL;
    }
    Monitor *monitor = g_new(Monitor, 1);
    *monitor = (Monitor){
        .inotify = inotify,
        .source = g_unix_fd_add(inotify, G_IO_IN, on_events, monitor),
        .folders = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .watched = table_by_string(NULL),
        .trees = table_by_string(NULL),
        .files = table_by_string(NULL),
        .above_files = table_by_string(NULL),
        .changes = table_by_string(NULL)};
    return monitor;
}

void monitor_free(Monitor *monitor) {
    g_source_remove(monitor->source);
    close(monitor->inotify);
    g_hash_table_unref(monitor->folders);
    g_hash_table_unref(monitor->watched);
    g_hash_table_unref(monitor->trees);
    g_hash_table_unref(monitor->files);
    g_hash_table_unref(monitor->above_files);
    g_hash_table_unref(monitor->changes);
    g_free(monitor);
}

GHashTable *monitor_take_changes(Monitor *monitor) {
    GHashTable *changes = monitor->changes;
    monitor->changes = table_by_string(NULL);
    return changes;
}
