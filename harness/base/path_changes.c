#include "base/path_changes.h"

#include "base/files.h"

PathChanges path_changes_of(GHashTable *changes, const char *path) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(changes, path));
}

static void note(GHashTable *changes, const char *path, PathChanges change) {
    change |= path_changes_of(changes, path);
    g_hash_table_insert(changes, g_strdup(path), GUINT_TO_POINTER(change));
}

void path_changes_add(GHashTable *changes, const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *module = path_module(path);
    note(changes, path, CHANGED_ITSELF);
    note(changes, folder, CHANGED_INSIDE);
    note(changes, g_str_has_suffix(module, "/__init__") ? folder : module, CHANGED_AS_MODULE);
}
