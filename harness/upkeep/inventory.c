#include "upkeep/inventory.h"

#include "base/files.h"
#include "base/list.h"
#include "base/places.h"
#include "base/text.h"
#include "plan/discover.h"
#include "rules/pattern.h"

#include <sys/stat.h>

typedef struct Folder {
    const char *path;
    struct stat status;
    const struct Folder *parent;
    bool built;
} Folder;

static bool closes_loop(const Folder *folder) {
    for (const Folder *above = folder->parent; above; above = above->parent)
        if (above->status.st_ino == folder->status.st_ino &&
            above->status.st_dev == folder->status.st_dev)
            return true;
    return false;
}

static void walk(Folder *folder, Visit *visit, void *data) {
    g_autofree char *absolute = place_absolute(folder->path);
    g_autoptr(GPtrArray) names = folder_names(absolute, NULL);
    folder->built |= g_str_equal(folder->path, "build") ||
                     (folder->parent && list_has_string(names, "CMakeCache.txt"));
    EACH (char, name, names) {
        g_autofree char *path = g_build_filename(folder->path, name, NULL);
        g_autofree char *whole = g_build_filename(absolute, name, NULL);
        Folder inner = {path, .parent = folder, .built = folder->built};
        if (stat(whole, &inner.status) != 0)
            continue;
        bool executable = (inner.status.st_mode & 0111) && !strchr(name, '.');
        if (S_ISDIR(inner.status.st_mode) && !discover_skips_folder(whole) && !closes_loop(&inner))
            walk(&inner, visit, data);
        else if (S_ISREG(inner.status.st_mode) && (executable || !folder->built))
            visit(path, executable, data);
    }
}

void inventory_walk(const char *folder, Visit *visit, void *data) {
    g_autofree char *absolute = place_absolute(folder);
    Folder top = {folder};
    if (stat(absolute, &top.status) == 0)
        walk(&top, visit, data);
}

Inventory *inventory_new(void) {
    Inventory *inventory = g_new(Inventory, 1);
    *inventory = (Inventory){g_ptr_array_new(), list_of_strings()};
    return inventory;
}

static void add_file(const char *path, bool executable, void *data) {
    Inventory *inventory = data;
    const char *slash = strrchr(path, '/');
    g_autofree char *name = g_ascii_strdown(slash ? slash + 1 : path, -1);
    bool python = g_str_has_suffix(name, ".py");
    bool test = g_str_has_prefix(name, "test_") && (python || g_str_has_suffix(name, ".c"));
    if (!test && !python && !executable)
        return;
    char *copy = g_strdup(path);
    g_ptr_array_add(inventory->all, copy);
    if (test)
        g_ptr_array_add(inventory->tests, copy);
}

void inventory_add(Inventory *inventory, const char *path) {
    add_file(path, true, inventory);
}

Inventory *inventory_scan(void) {
    Inventory *inventory = inventory_new();
    inventory_walk("", add_file, inventory);
    return inventory;
}

void inventory_free(Inventory *inventory) {
    g_ptr_array_unref(inventory->tests);
    g_ptr_array_unref(inventory->all);
    g_free(inventory);
}

GPtrArray *inventory_find(const Inventory *inventory, const char *file_glob) {
    GPtrArray *found = g_ptr_array_new();
    const GPtrArray *tiers[] = {inventory->tests, inventory->all};
    for (size_t i = 0; i < G_N_ELEMENTS(tiers) && !found->len; i++) {
        EACH (char, path, tiers[i]) {
            g_autofree char *stem = path_stem(path);
            if (pattern_matches_file(&(Pattern){.file_glob = (char *)file_glob}, path, stem))
                g_ptr_array_add(found, path);
        }
    }
    return found;
}

/* A bit for each pair of neighbouring letters. One edit takes away at most two pairs. */
static guint64 letter_pairs(const char *text, size_t length) {
    guint64 pairs = 0;
    for (size_t i = 1; i < length; i++)
        pairs |= 1ULL << (((text[i - 1] | 0x20U) * 37 + (text[i] | 0x20U)) & 63);
    return pairs;
}

char *inventory_nearest(const Inventory *inventory, const char *text) {
    bool by_path = strchr(text, '/');
    g_autofree char *stem = path_stem(text);
    size_t length = strlen(stem);
    guint64 pairs = letter_pairs(stem, length);
    g_autoptr(GPtrArray) stems = list_of_strings();
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    EACH (char, path, inventory->tests) {
        const char *slash = strrchr(path, '/');
        const char *name = slash ? slash + 1 : path;
        size_t other = strrchr(name, '.') - name;
        /* Hundreds of stale names meet thousands of files, so most are ruled out cheaply. */
        if (MAX(length, other) - MIN(length, other) > 3 ||
            __builtin_popcountll(pairs & ~letter_pairs(name, other)) > 6)
            continue;
        g_ptr_array_add(stems, g_strndup(name, other));
        g_ptr_array_add(paths, path);
    }
    const char *near = by_path ? text_nearest(text, (const char *const *)list_vector(paths)) : NULL;
    guint index;
    if (!near && g_ptr_array_find(
                     stems, text_nearest(stem, (const char *const *)list_vector(stems)), &index))
        near = (by_path ? paths : stems)->pdata[index];
    return g_strdup(near);
}
