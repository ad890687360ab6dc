#include "trees/keeper/writer.h"

#include "base/array.h"

#include "base/tree.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

GRWLock layers_lock;

LayerWriter *writer_new(Layer *layer) {
    LayerWriter writer = {.layer = layer,
                          .touched = table_by_string(g_free),
                          .read = table_by_string(NULL),
                          .refused = table_by_string(NULL)};
    return g_atomic_rc_box_dup(sizeof writer, &writer);
}

static void writer_clear(void *data) {
    LayerWriter *writer = data;
    g_hash_table_unref(writer->touched);
    g_hash_table_unref(writer->read);
    g_hash_table_unref(writer->refused);
}

void writer_unref(void *writer) {
    g_atomic_rc_box_release_full(writer, writer_clear);
}

void writer_touch(LayerWriter *writer, const Entry *entry, bool is_replaced) {
    Touch *touch = g_hash_table_lookup(writer->touched, entry->path);
    if (!touch)
        g_hash_table_insert(writer->touched, g_strdup(entry->path),
                            touch = NEW(Touch, .status = entry->status));
    touch->is_replaced |= is_replaced;
}

void writer_note_read(LayerWriter *writer, const Entry *entry) {
    static GMutex lock;
    if (!entry->in_layer || !S_ISREG(entry->status.st_mode) ||
        g_hash_table_contains(writer->touched, entry->path))
        return;
    g_mutex_lock(&lock);
    g_hash_table_add(writer->read, g_strdup(entry->path));
    g_mutex_unlock(&lock);
}

static int refuse(LayerWriter *writer, const char *path) {
    g_hash_table_add(writer->refused, g_strdup(path));
    return TOO_LARGE;
}

static int own(LayerWriter *writer, Entry *entry, bool is_emptied) {
    writer_touch(writer, entry, is_emptied);
    int error = layer_own(writer->layer, entry, is_emptied);
    return error == TOO_LARGE ? refuse(writer, entry->path) : error;
}

/* A copy is the user's own, but what they may not change in place they may not change here. A
 * read-only mount is no obstacle, since nothing is written to it. */
static int check_access(const Layer *layer, const Entry *entry) {
    bool is_original = !entry_is_moved(entry);
    g_autofree char *copy = is_original ? NULL : layer_path(layer, entry->path);
    return access(is_original ? entry->path : copy, W_OK) == 0 || errno == EROFS ? 0 : errno;
}

static int open_parent(LayerWriter *writer, const Entry *entry) {
    Entry parent;
    g_autofree char *path = g_path_get_dirname(entry->path);
    g_strlcpy(parent.path, path, sizeof parent.path);
    layer_examine(writer->layer, &parent);
    int error = check_access(writer->layer, &parent);
    return error ? error : layer_make_parents(writer->layer, entry->path);
}

int writer_create(LayerWriter *writer, Lookup *lookup) {
    if (lookup->entry.status.st_mode)
        return EEXIST;
    writer_touch(writer, &lookup->entry, true);
    return open_parent(writer, &lookup->entry);
}

int writer_change(LayerWriter *writer, Lookup *lookup) {
    return lookup->entry.status.st_mode ? own(writer, &lookup->entry, false) : ENOENT;
}

int writer_open(LayerWriter *writer, Lookup *lookup, int flags) {
    Entry *entry = &lookup->entry;
    mode_t mode = entry->status.st_mode;
    if ((flags & O_TMPFILE) == O_TMPFILE)
        return writer_change(writer, lookup);
    if (flags & O_TRUNC)
        layer_hide_older_export(writer->layer, entry->path);
    if (!mode)
        return flags & O_CREAT ? writer_create(writer, lookup) : ENOENT;
    if ((flags & O_CREAT) && (flags & O_EXCL))
        return EEXIST;
    bool writes = (flags & O_ACCMODE) != O_RDONLY || (flags & O_TRUNC);
    if (!S_ISREG(mode) || !writes || lookup->ends_in_slash || (flags & O_DIRECTORY))
        return 0;
    int error = check_access(writer->layer, entry);
    if (error)
        return error;
    if ((flags & (O_ACCMODE | O_TRUNC)) == O_RDWR)
        writer_note_read(writer, entry);
    bool appends = (flags & (O_APPEND | O_TRUNC)) == O_APPEND;
    if (appends && entry->in_layer && entry->status.st_size > LARGE_LOG_BYTES &&
        layer_wrote(writer->layer, entry->status.st_ino)) {
        writer_touch(writer, entry, false);
        return 0;
    }
    return own(writer, entry, flags & O_TRUNC);
}

static void hide(LayerWriter *writer, const Entry *entry) {
    writer_touch(writer, entry, true);
    if (entry->in_original)
        g_hash_table_add(writer->layer->hidden, g_strdup(entry->path));
}

static bool is_empty(const Layer *layer, const Entry *folder) {
    g_autoptr(GPtrArray) names = layer_list(layer, folder);
    return !names->len;
}

/* Why the entry cannot make way for a folder, or for a file; or 0. */
static int check_kind(const Layer *layer, const Lookup *lookup, bool is_folder) {
    const Entry *entry = &lookup->entry;
    if (!S_ISDIR(entry->status.st_mode))
        return is_folder || lookup->ends_in_slash ? ENOTDIR : 0;
    if (!is_folder)
        return EISDIR;
    if (lookup->ends_in_dots)
        return EINVAL;
    return is_empty(layer, entry) ? 0 : ENOTEMPTY;
}

int writer_remove(LayerWriter *writer, Lookup *lookup, bool is_folder) {
    const Entry *entry = &lookup->entry;
    int error = entry->status.st_mode ? check_kind(writer->layer, lookup, is_folder) : ENOENT;
    if (error || (error = open_parent(writer, entry)))
        return error;
    g_autofree char *copy = layer_path(writer->layer, entry->path);
    if (entry->in_layer && remove(copy) != 0)
        return errno;
    *strrchr(copy, '/') = '\0';
    utimensat(AT_FDCWD, copy, NULL, 0);
    hide(writer, entry);
    return 0;
}

/* Adds the path of the entry, and of all below it, while their originals fit into `room`. */
static void gather(const Layer *layer, const Entry *entry, GPtrArray *paths, off_t *room) {
    g_ptr_array_add(paths, g_strdup(entry->path));
    *room -= entry->in_layer ? 0 : MAX(entry->status.st_size, 1 << 12);
    g_autoptr(GPtrArray) names = S_ISDIR(entry->status.st_mode) ? layer_list(layer, entry) : NULL;
    g_autofree Entry *below = g_new(Entry, 1);
    EACH (FolderName, name, names) {
        if (*room < 0)
            return;
        g_snprintf(below->path, sizeof below->path, "%s/%s", entry->path, name->name);
        layer_examine(layer, below);
        gather(layer, below, paths, room);
    }
}

/* All that moves must be the layer's. If it leaves the tree, it must not be frozen either. */
static int own_all(LayerWriter *writer, const GPtrArray *paths, bool leaves) {
    EACH (char, path, paths) {
        Entry entry;
        g_strlcpy(entry.path, path, sizeof entry.path);
        layer_examine(writer->layer, &entry);
        writer_touch(writer, &entry, true);
        int error = entry.in_layer && !leaves ? 0 : own(writer, &entry, false);
        if (error)
            return error;
    }
    return 0;
}

static int check_renaming(const Layer *layer, const Lookup *from, const Lookup *to,
                          unsigned flags) {
    bool is_folder = S_ISDIR(from->entry.status.st_mode);
    if (flags & ~RENAME_NOREPLACE)
        return EINVAL; /* as on a file system that cannot exchange */
    if (!from->entry.status.st_mode)
        return ENOENT;
    if (from->ends_in_dots || to->ends_in_dots)
        return EBUSY;
    if (!is_folder && (from->ends_in_slash || to->ends_in_slash))
        return ENOTDIR;
    if (!to->entry.status.st_mode)
        return 0;
    if (flags)
        return EEXIST;
    return g_str_equal(from->entry.path, to->entry.path) ? 0 : check_kind(layer, to, is_folder);
}

static char *place_of(const Layer *layer, const Entry *entry) {
    return entry->is_covered ? layer_path(layer, entry->path) : g_strdup(entry->path);
}

/* The layers may lie on another file system than the project and its temporary folders. */
static int move(const char *from, const char *to, const GPtrArray *paths) {
    if (rename(from, to) == 0)
        return 0;
    if (errno != EXDEV)
        return errno;
    remove(to);
    EACH (char, path, paths) {
        const char *rest = path + strlen(paths->pdata[0]);
        g_autofree char *source = g_strconcat(from, rest, NULL);
        g_autofree char *target = g_strconcat(to, rest, NULL);
        int error = file_duplicate(source, target, G_MAXINT64);
        if (error)
            return error;
    }
    tree_remove(from);
    return 0;
}

int writer_rename(LayerWriter *writer, Lookup *from, Lookup *to, unsigned flags) {
    const Layer *layer = writer->layer;
    const Entry *source = &from->entry;
    const Entry *target = &to->entry;
    int error = check_renaming(layer, from, to, flags);
    if (error || g_str_equal(source->path, target->path))
        return error;
    g_autoptr(GPtrArray) paths = array_of_strings();
    off_t room = source->is_covered ? MAX_COPIED_BYTES : G_MAXINT64;
    gather(layer, source, paths, &room);
    if (room < 0 && S_ISDIR(source->status.st_mode))
        return refuse(writer, source->path);
    if (target->is_covered)
        error = open_parent(writer, target);
    if (!error && source->is_covered && !(error = open_parent(writer, source)))
        error = own_all(writer, paths, !target->is_covered);
    g_autofree char *old_place = place_of(layer, source);
    g_autofree char *new_place = place_of(layer, target);
    if (error || (error = move(old_place, new_place, paths)))
        return error;
    if (source->is_covered) {
        unlink(old_place); /* it is still there if both were names of one file */
        hide(writer, source);
    }
    if (!target->is_covered)
        return 0;
    hide(writer, target);
    layer_hide_older_export(writer->layer, target->path);
    Entry arrived = {0};
    EACH (char, path, paths) {
        g_snprintf(arrived.path, sizeof arrived.path, "%s%s", target->path,
                   path + strlen(source->path));
        writer_touch(writer, &arrived, true);
    }
    return 0;
}
