#include "trees/keeper/bytecode.h"

#include <stdio.h>
#include <unistd.h>

static char *cache;

void bytecode_set_folder(const char *folder) {
    cache = g_strdup(folder);
}

/* Python trusts bytecode by its source's size and second, so that of a source which a column wrote
 * must stay in that column. */
static bool has_original_source(const Layer *layer, const char *path, Entry *source) {
    const char *folder = g_strrstr(path, "/__pycache__/");
    const char *name = strrchr(path, '/') + 1;
    if (!folder || folder + strlen("/__pycache__/") != name || !g_str_has_suffix(name, ".pyc"))
        return false;
    snprintf(source->path, sizeof source->path, "%.*s/%.*s.py", (int)(folder - path), path,
             (int)strcspn(name, "."), name);
    layer_examine(layer, source);
    return source->is_covered && source->in_original && !source->in_layer;
}

void bytecode_keep(const Layer *layer, const char *path) {
    Entry source;
    if (!has_original_source(layer, path, &source))
        return;
    g_autofree char *own = layer_path(layer, path);
    g_autofree char *kept = g_strconcat(cache, path, NULL);
    g_autofree char *folder = g_path_get_dirname(kept);
    g_autofree char *draft = g_strconcat(layer->folder, ".draft", NULL);
    g_mkdir_with_parents(folder, 0777);
    if (file_duplicate(own, draft, MAX_COPIED_BYTES) == 0 && rename(draft, kept) != 0)
        unlink(draft);
}

static gint64 nanoseconds(struct timespec time) {
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

char *bytecode_find(const Layer *layer, const char *path) {
    Entry entry;
    if (!has_original_source(layer, path, &entry))
        return NULL;
    g_autofree char *kept = g_strconcat(cache, path, NULL);
    struct stat status;
    if (stat(kept, &status) != 0 || nanoseconds(status.st_mtim) < nanoseconds(entry.status.st_ctim))
        return NULL;
    g_strlcpy(entry.path, path, sizeof entry.path);
    layer_examine(layer, &entry);
    return entry.in_layer || entry.is_hidden ? NULL : g_steal_pointer(&kept);
}

const char *bytecode_as_seen(const char *path) {
    bool is_within = g_str_has_prefix(path, cache) && path[strlen(cache)] == '/';
    return is_within ? path + strlen(cache) : path;
}
