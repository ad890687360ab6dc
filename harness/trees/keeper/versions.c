#include "trees/keeper/versions.h"

#include "base/array.h"
#include "base/tree.h"
#include "trees/keeper/areas.h"
#include "trees/keeper/bytecode.h"
#include "trees/messages.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    char *path;
    struct stat status; /* in the layer; st_mode is 0 if it had nothing there */
    bool hides;
} Version;

static char *contents;
static GPtrArray *versions;

void versions_set_folder(const char *folder) {
    contents = g_strdup(folder);
    versions = g_ptr_array_new();
}

static char *content_of(guint number) {
    return g_strdup_printf("%s/%u", contents, number);
}

static VersionKind kind_of(const Version *version, const Touch *touch) {
    const struct stat *now = &version->status;
    const struct stat *before = &touch->status;
    if (!S_ISREG(now->st_mode))
        return S_ISREG(before->st_mode) && touch->is_replaced ? VERSION_REMOVED : VERSION_OTHER;
    bool is_same = !touch->is_replaced && now->st_size == before->st_size &&
                   memcmp(&now->st_mtim, &before->st_mtim, sizeof now->st_mtim) == 0;
    return is_same ? VERSION_OTHER : VERSION_WRITTEN;
}

/* A link costs nothing, and layer_own copies the file if it is written again. */
static int keep_content(const Layer *layer, const Version *version, bool is_open) {
    g_autofree char *own = layer_path(layer, version->path);
    g_autofree char *content = content_of(versions->len);
    const struct stat *status = &version->status;
    bool may_link = (status->st_nlink == 1 || layer_is_frozen(status->st_ino)) &&
                    (!is_open || status->st_size > LARGE_LOG_BYTES);
    if (!may_link || link(own, content) != 0)
        return file_duplicate(own, content, G_MAXINT64);
    if (layer_wrote(layer, status->st_ino))
        layer_freeze(layer, status->st_ino);
    return 0;
}

static void tell(VersionKind kind, const char *path, GPtrArray *answer) {
    g_ptr_array_add(answer, g_strdup_printf("%u", versions->len));
    g_ptr_array_add(answer, g_strdup_printf("%d", kind));
    g_ptr_array_add(answer, areas_shown(path));
}

static void tell_all(VersionKind kind, GHashTable *paths, GPtrArray *answer) {
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, paths);
    for (void *path; g_hash_table_iter_next(&iterator, &path, NULL);)
        tell(kind, path, answer);
    g_hash_table_remove_all(paths);
}

static int save(LayerWriter *writer, const char *path, bool is_last, GPtrArray *answer) {
    const Layer *layer = writer->layer;
    g_autofree char *own = layer_path(layer, path);
    Version version = {.path = (char *)path, .hides = g_hash_table_contains(layer->hidden, path)};
    if (!layer_has_parents(layer, path) || lstat(own, &version.status) != 0)
        version.status.st_mode = 0;
    mode_t mode = version.status.st_mode;
    bool is_open = S_ISREG(mode) && file_is_open_for_writing(own);
    if (is_open && !is_last)
        return 0;
    if (S_ISREG(mode))
        bytecode_keep(layer, path);
    int error = mode && !S_ISDIR(mode) ? keep_content(layer, &version, is_open) : 0;
    const Touch *touch = g_hash_table_lookup(writer->touched, path);
    if (!error && (mode || version.hides || touch->status.st_mode)) {
        tell(kind_of(&version, touch), path, answer);
        version.path = g_strdup(path);
        g_ptr_array_add(versions, g_memdup2(&version, sizeof version));
    }
    g_hash_table_remove(writer->touched, path);
    return error == EACCES ? 0 : error; /* a case may leave a file that nobody can read */
}

int versions_save(LayerWriter *writer, bool is_last, GPtrArray *answer) {
    tell_all(VERSION_READ, writer->read, answer);
    tell_all(VERSION_REFUSED, writer->refused, answer);
    g_autoptr(GList) paths =
        g_list_sort(g_hash_table_get_keys(writer->touched), (GCompareFunc)strcmp);
    int error = 0;
    for (const GList *path = paths; path && !error; path = path->next)
        error = save(writer, path->data, is_last, answer);
    return error;
}

/* A large log may have grown since. */
static int restore_content(const Version *version, const char *content, const char *own) {
    struct stat status;
    if (lstat(content, &status) != 0)
        return errno;
    bool has_grown = status.st_size > version->status.st_size;
    if (!has_grown && layer_is_frozen(status.st_ino) && link(content, own) == 0)
        return 0;
    int error = file_duplicate(content, own, G_MAXINT64);
    return error || !has_grown || truncate(own, version->status.st_size) == 0 ? error : errno;
}

/* A folder's listing leaves out what is hidden only if the layer has that folder too. */
static bool has_original_parent(const Layer *layer, const char *path) {
    Entry parent;
    g_autofree char *folder = g_path_get_dirname(path);
    g_strlcpy(parent.path, folder, sizeof parent.path);
    layer_examine(layer, &parent);
    return parent.in_original && S_ISDIR(parent.status.st_mode);
}

int version_restore(Layer *layer, guint number) {
    const Version *version = array_at(versions, number);
    mode_t mode = version->status.st_mode;
    if (version->hides)
        g_hash_table_add(layer->hidden, g_strdup(version->path));
    if (!mode && !layer_has_parents(layer, version->path) &&
        !has_original_parent(layer, version->path))
        return 0;
    if (S_ISREG(mode))
        layer_hide_older_export(layer, version->path);
    int error = layer_make_parents(layer, version->path);
    if (error)
        return error;
    g_autofree char *own = layer_path(layer, version->path);
    struct stat status;
    bool is_there = lstat(own, &status) == 0;
    if (is_there && !(S_ISDIR(mode) && S_ISDIR(status.st_mode)))
        tree_remove(own);
    if (S_ISDIR(mode)) {
        mkdir(own, 0700);
        return chmod(own, (mode & ALLPERMS) | S_IRWXU) == 0 ? 0 : errno;
    }
    g_autofree char *content = content_of(number);
    return mode ? restore_content(version, content, own) : 0;
}
