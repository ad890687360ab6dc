#include "trees/keeper/layer.h"

#include "base/array.h"
#include "trees/keeper/areas.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <unistd.h>

static GHashTable *frozen; /* for an inode, the layer that wrote it */

char *layer_path(const Layer *layer, const char *path) {
    return g_strconcat(layer->folder, path, NULL);
}

static bool hides(const Layer *layer, const char *path) {
    if (!g_hash_table_size(layer->hidden))
        return false;
    g_autofree char *above = g_strdup(path);
    for (; *above; *strrchr(above, '/') = '\0')
        if (g_hash_table_contains(layer->hidden, above))
            return true;
    return false;
}

void layer_examine(const Layer *layer, Entry *entry) {
    entry->is_covered = areas_cover(entry->path);
    entry->is_hidden = entry->is_covered && hides(layer, entry->path);
    entry->status.st_mode = 0;
    entry->in_original = !entry->is_hidden && lstat(entry->path, &entry->status) == 0;
    entry->why_absent =
        !entry->in_original && !entry->is_hidden && errno == EACCES ? EACCES : ENOENT;
    g_autofree char *own =
        entry->is_covered && layer->has_files ? layer_path(layer, entry->path) : NULL;
    entry->in_layer = own && lstat(own, &entry->status) == 0;
}

static bool is_folder(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool layer_has_parents(const Layer *layer, const char *path) {
    g_autofree char *own = layer_path(layer, path);
    for (char *slash = own + strlen(layer->folder); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (!is_folder(own))
            return false;
        *slash = '/';
    }
    return true;
}

int layer_make_parents(Layer *layer, const char *path) {
    layer->has_files = true;
    g_autofree char *own = layer_path(layer, path);
    const char *original = own + strlen(layer->folder);
    for (char *slash = own + strlen(layer->folder); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (!is_folder(own)) {
            unlink(own);
            int error = is_folder(original) ? file_duplicate(original, own, 0) : 0;
            if (error || (!is_folder(own) && mkdir(own, 0777) != 0))
                return error ? error : errno;
        }
        *slash = '/';
    }
    return 0;
}

static int copy_content(const char *from, const char *to, off_t size, off_t limit) {
    int source = open(from, O_RDONLY | O_CLOEXEC);
    int target = source < 0 ? -1 : open(to, O_WRONLY | O_CLOEXEC);
    int error = target < 0 ? errno : 0;
    if (!error && ioctl(target, FICLONE, source) != 0) {
        error = size > limit ? TOO_LARGE : 0;
        for (ssize_t sent = 1; !error && sent > 0;)
            if ((sent = sendfile(target, source, NULL, 1 << 30)) < 0)
                error = errno;
    }
    if (source >= 0)
        close(source);
    if (target >= 0)
        close(target);
    return error;
}

int file_duplicate(const char *from, const char *to, off_t limit) {
    struct stat status;
    if (lstat(from, &status) != 0)
        return errno;
    mode_t mode = status.st_mode;
    g_autofree char *target = S_ISLNK(mode) ? g_file_read_link(from, NULL) : NULL;
    int made = S_ISDIR(mode)   ? mkdir(to, 0700)
               : S_ISLNK(mode) ? symlink(target ? target : "", to)
                               : mknod(to, (mode & S_IFMT) | 0600, status.st_rdev);
    if (made != 0)
        return errno;
    int error = S_ISREG(mode) && limit >= 0 ? copy_content(from, to, status.st_size, limit) : 0;
    if (error) {
        unlink(to);
        return error;
    }
    G_GNUC_UNUSED int only_root_may = lchown(to, status.st_uid, status.st_gid);
    if (!S_ISLNK(mode))
        chmod(to, (mode & ALLPERMS) | (S_ISDIR(mode) ? S_IRWXU : 0));
    utimensat(AT_FDCWD, to, (struct timespec[]){status.st_atim, status.st_mtim},
              AT_SYMLINK_NOFOLLOW);
    return 0;
}

/* The kernel grants a lease for reading only if nobody has the file open for writing. */
bool file_is_open_for_writing(const char *path) {
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return false;
    fcntl(file, F_SETSIG, SIGURG); /* which is ignored, should someone open it meanwhile */
    bool is_open = fcntl(file, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
    close(file);
    return is_open;
}

void layer_freeze(const Layer *layer, ino_t inode) {
    if (!frozen)
        frozen = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(frozen, GSIZE_TO_POINTER(inode), (Layer *)layer);
}

static const Layer *freezer_of(ino_t inode) {
    return frozen ? g_hash_table_lookup(frozen, GSIZE_TO_POINTER(inode)) : NULL;
}

bool layer_is_frozen(ino_t inode) {
    return freezer_of(inode) != NULL;
}

bool layer_wrote(const Layer *layer, ino_t inode) {
    return !freezer_of(inode) || freezer_of(inode) == layer;
}

/* Two processes that write one file must go on sharing it. */
static bool must_thaw(const Layer *layer, const Entry *entry, const char *own) {
    const Layer *writer = freezer_of(entry->status.st_ino);
    return writer && S_ISREG(entry->status.st_mode) && entry->status.st_nlink > 1 &&
           (writer != layer || !file_is_open_for_writing(own));
}

int layer_own(Layer *layer, Entry *entry, bool is_emptied) {
    g_autofree char *own = layer_path(layer, entry->path);
    if (entry->in_layer && !must_thaw(layer, entry, own))
        return 0;
    /* It appears whole, or not at all. */
    g_autofree char *draft = g_strconcat(layer->folder, ".draft", NULL);
    off_t limit = entry->in_layer ? G_MAXINT64 : MAX_COPIED_BYTES;
    int error = layer_make_parents(layer, entry->path);
    if (!error)
        error = file_duplicate(entry->in_layer ? own : entry->path, draft, is_emptied ? -1 : limit);
    if (!error && rename(draft, own) != 0) {
        error = errno;
        remove(draft);
    }
    layer_examine(layer, entry);
    if (!error && frozen) /* inodes are used again */
        g_hash_table_remove(frozen, GSIZE_TO_POINTER(entry->status.st_ino));
    return error;
}

static Entry examine_with_suffix(const Layer *layer, const char *path, const char *suffix) {
    Entry entry;
    snprintf(entry.path, sizeof entry.path, "%.*s%s", (int)(strrchr(path, '.') - path), path,
             suffix);
    layer_examine(layer, &entry);
    return entry;
}

void layer_hide_older_export(Layer *layer, const char *path) {
    bool is_graph = g_str_has_suffix(path, ".json");
    if (!is_graph && !g_str_has_suffix(path, ".pdiparams"))
        return;
    Entry older = examine_with_suffix(layer, path, ".pdmodel");
    if (older.in_original && !older.in_layer &&
        examine_with_suffix(layer, path, is_graph ? ".pdiparams" : ".json").in_layer)
        g_hash_table_add(layer->hidden, g_strdup(older.path));
}

static void add_names(const Layer *layer, const char *folder, bool is_original, GHashTable *seen,
                      GPtrArray *names) {
    DIR *stream = opendir(folder);
    for (const struct dirent *item; stream && (item = readdir(stream));) {
        g_autofree char *path = g_build_filename(folder, item->d_name, NULL);
        if (g_hash_table_contains(seen, item->d_name) ||
            (is_original && g_hash_table_contains(layer->hidden, path)))
            continue;
        FolderName *name = g_malloc(sizeof(FolderName) + strlen(item->d_name) + 1);
        *name = (FolderName){.inode = item->d_ino, .type = item->d_type};
        stpcpy(name->name, item->d_name);
        g_ptr_array_add(names, name);
        if (!is_original)
            g_hash_table_add(seen, name->name);
    }
    if (stream)
        closedir(stream);
}

GPtrArray *layer_list(const Layer *layer, const Entry *folder) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(seen, ".");
    g_hash_table_add(seen, "..");
    g_autofree char *own = layer_path(layer, folder->path);
    if (folder->in_layer)
        add_names(layer, own, false, seen, names);
    if (folder->in_original)
        add_names(layer, folder->path, true, seen, names);
    return names;
}
