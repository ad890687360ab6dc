#include "trees/keeper/lookup.h"

#include "trees/keeper/areas.h"
#include "trees/keeper/bytecode.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

static char *store;

void lookup_set_store(const char *folder) {
    store = g_strconcat(folder, "/", NULL);
}

const char *path_as_seen(const char *path) {
    const char *rest = g_str_has_prefix(path, store) ? strchr(path + strlen(store), '/') : NULL;
    return rest ? rest : bytecode_as_seen(path);
}

static int walk(Lookup *lookup, const char *path, Following following);

static bool read_link(const char *link, char *target) {
    ssize_t length = readlink(link, target, PATH_MAX - 1);
    target[MAX(length, 0)] = '\0';
    return length > 0;
}

/* A link of /proc to a pipe or to a removed file leads to no path, and only the kernel can follow
 * it. */
static bool is_pathless(const char *link, const char *target) {
    return g_str_has_prefix(link, "/proc/") &&
           (*target == '/' ? g_str_has_suffix(target, " (deleted)") : strchr(target, ':') != NULL);
}

static void go_up(Entry *entry) {
    char *slash = strrchr(entry->path, '/');
    slash[slash == entry->path] = '\0';
}

static int follow(Lookup *lookup) {
    Entry *entry = &lookup->entry;
    char target[PATH_MAX];
    g_autofree char *real = lookup_real_path(lookup);
    if (g_str_equal(real, "/proc/self") || g_str_equal(real, "/proc/thread-self"))
        snprintf(target, sizeof target, "%d", lookup->thread);
    else if (!read_link(real, target))
        return errno;
    if (is_pathless(real, target))
        return 0;
    if (++lookup->links > MAX_LINKS)
        return ELOOP;
    go_up(entry);
    return walk(lookup, target, FOLLOW_ALWAYS);
}

static void examine(Lookup *lookup) {
    Entry *entry = &lookup->entry;
    layer_examine(lookup->layer, entry);
    lookup->is_diverted |= entry->is_hidden || entry_is_moved(entry);
    if (entry->is_covered && !entry->in_layer && S_ISLNK(entry->status.st_mode))
        areas_add_link(entry->path);
}

/* Most calls are imports from outside the project, one after another in the same few folders. */
static _Thread_local char last_folder[PATH_MAX];

void lookup_forget_folders(void) {
    *last_folder = '\0';
}

static void examine_folder(Lookup *lookup) {
    Entry *entry = &lookup->entry;
    size_t length = strlen(entry->path);
    if (strncmp(last_folder, entry->path, length) == 0 && strchr("/", last_folder[length]) &&
        !areas_cover(entry->path)) {
        entry->status.st_mode = S_IFDIR;
        return;
    }
    examine(lookup);
    if (S_ISDIR(entry->status.st_mode) && !entry->is_covered)
        memcpy(last_folder, entry->path, length + 1);
}

static int step(Lookup *lookup, const char *name, size_t length) {
    Entry *entry = &lookup->entry;
    size_t used = entry->path[1] ? strlen(entry->path) : 0;
    lookup->ends_in_dots = length <= 2 && strspn(name, ".") == length;
    if (length > NAME_MAX || used + length + 2 > sizeof entry->path)
        return ENAMETOOLONG;
    if (!lookup->ends_in_dots) {
        entry->path[used] = '/';
        *(char *)mempcpy(entry->path + used + 1, name, length) = '\0';
    } else if (length == 2) {
        go_up(entry);
    }
    bool is_last = !name[length + strspn(name + length, "/")];
    (is_last ? examine : examine_folder)(lookup);
    return 0;
}

/* From the folder that the entry names. */
static int walk(Lookup *lookup, const char *path, Following following) {
    Entry *entry = &lookup->entry;
    if (*path == '/') {
        const char *seen = path_as_seen(path);
        lookup->is_diverted |= seen != path;
        path = seen + strspn(seen, "/");
        g_strlcpy(entry->path, "/", sizeof entry->path);
        if (!*path)
            return step(lookup, ".", 1);
    }
    while (*path) {
        size_t length = strcspn(path, "/");
        int error = step(lookup, path, length);
        bool has_slash = path[length] == '/';
        path += length + strspn(path + length, "/");
        bool follows =
            *path || following == FOLLOW_ALWAYS || (following == FOLLOW_IF_SLASH && has_slash);
        if (!error && follows && S_ISLNK(entry->status.st_mode))
            error = follow(lookup);
        mode_t mode = entry->status.st_mode;
        if (!error && *path && !S_ISDIR(mode))
            error = mode ? ENOTDIR : entry->why_absent;
        if (error)
            return error;
    }
    return 0;
}

static int start_at(Lookup *lookup, int folder) {
    char link[64];
    char target[PATH_MAX];
    if (folder == AT_FDCWD)
        snprintf(link, sizeof link, "/proc/%d/cwd", lookup->thread);
    else
        snprintf(link, sizeof link, "/proc/%d/fd/%d", lookup->thread, folder);
    if (!read_link(link, target))
        return errno == ENOENT ? EBADF : errno;
    const char *seen = is_pathless(link, target) ? link : path_as_seen(target);
    lookup->is_diverted = seen != link && seen != target;
    g_strlcpy(lookup->entry.path, seen, sizeof lookup->entry.path);
    examine(lookup);
    return 0;
}

int lookup_path(Lookup *lookup, int folder, const char *path, Following following) {
    int error = *path == '/' ? 0 : start_at(lookup, folder);
    mode_t mode = lookup->entry.status.st_mode;
    if (!error && *path && *path != '/' && !S_ISDIR(mode))
        error = mode && !S_ISLNK(mode) ? ENOTDIR : ENOENT;
    if (!error)
        error = walk(lookup, path, following);
    lookup->ends_in_slash = g_str_has_suffix(path, "/");
    return error;
}

char *lookup_real_path(const Lookup *lookup) {
    const Entry *entry = &lookup->entry;
    bool is_original = entry->in_original && !entry_is_moved(entry);
    return g_strconcat(entry->is_covered && !is_original ? lookup->layer->folder : "", entry->path,
                       lookup->ends_in_slash ? "/" : "", NULL);
}
