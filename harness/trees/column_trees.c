#include "trees/column_trees.h"

#include "base/array.h"
#include "base/path_changes.h"
#include "base/places.h"
#include "trees/keeper_link.h"

#include <unistd.h>

static GPtrArray *trees;
static GPtrArray *all_versions;
static const GPtrArray *overlays;
static const char *unedited;

void trees_overlay(const GPtrArray *files, const char *unedited_label) {
    overlays = files;
    unedited = unedited_label;
}

static Tree *tree_new(Column column, int round) {
    static guint layers;
    layers++;
    EACH (Overlay, file, overlays)
        keeper_put(layers, file->path,
                   column.paddle && column.paddle != unedited ? file->edited : file->plain);
    return NEW(Tree, .layer = layers, .column = column, .round = round,
               .versions = g_ptr_array_new(), .latest = g_hash_table_new(g_str_hash, g_str_equal),
               .changes = table_by_string(NULL), .early_readers = table_by_string(NULL),
               .files = g_hash_table_new(NULL, NULL), .origins = table_by_string(NULL));
}

Tree *tree_new_apart(Column column) {
    return tree_new(column, ROUND_APART);
}

void tree_free(Tree *tree) {
    g_ptr_array_unref(keeper_ask("clear %u", tree->layer));
    g_ptr_array_unref(tree->versions);
    g_hash_table_unref(tree->latest);
    g_hash_table_unref(tree->changes);
    g_hash_table_unref(tree->early_readers);
    g_hash_table_unref(tree->files);
    g_hash_table_unref(tree->origins);
    g_free(tree);
}

Tree *tree_of(Column column, int round) {
    EACH (Tree, tree, trees)
        if (column_equal(tree->column, column) && tree->round == round)
            return tree;
    if (!trees)
        trees = g_ptr_array_new_with_free_func((GDestroyNotify)tree_free);
    g_ptr_array_add(trees, tree_new(column, round));
    return trees->pdata[trees->len - 1];
}

const GPtrArray *trees_all(void) {
    return trees;
}

static void version_free(void *data) {
    FileVersion *version = data;
    g_autofree char *content = keeper_content(version->number);
    unlink(content);
    g_free((char *)version->write.path);
    g_free((char *)version->write.content);
    g_free(version);
}

void trees_clear(bool of_servers) {
    for (guint i = trees ? trees->len : 0; i-- > 0;)
        if (of_servers || ((Tree *)trees->pdata[i])->round != ROUND_OF_SERVERS)
            g_ptr_array_remove_index(trees, i);
    for (guint i = all_versions ? all_versions->len : 0; i-- > 0;)
        if (of_servers || ((FileVersion *)all_versions->pdata[i])->write.file)
            g_ptr_array_remove_index_fast(all_versions, i);
}

bool path_is_cache(const char *path) {
    g_autofree char *whole = g_strconcat("/", path, "/", NULL);
    return strstr(whole, "/__pycache__/") || strstr(whole, "/.pytest_cache/");
}

static void append(Tree *tree, FileVersion *version) {
    if (!path_is_cache(version->write.path)) {
        g_autofree char *path = place_absolute(version->write.path);
        path_changes_add(tree->changes, path);
    }
    g_ptr_array_add(tree->versions, version);
    if (version->kind != VERSION_OTHER)
        g_hash_table_replace(tree->latest, (char *)version->write.path, version);
}

const FileVersion *tree_add(Tree *tree, FileVersion version) {
    version.write.path = g_strdup(version.write.path);
    version.write.content = version.kind == VERSION_WRITTEN ? keeper_content(version.number) : NULL;
    FileVersion *added = g_memdup2(&version, sizeof version);
    if (!all_versions)
        all_versions = g_ptr_array_new_with_free_func(version_free);
    g_ptr_array_add(all_versions, added);
    append(tree, added);
    return added;
}

void tree_restore(Tree *tree, const GPtrArray *versions) {
    g_autoptr(GString) numbers = g_string_new(NULL);
    EACH (FileVersion, version, versions) {
        g_string_append_printf(numbers, " %u", version->number);
        append(tree, version);
    }
    if (numbers->len)
        g_ptr_array_unref(keeper_ask("restore %u%s", tree->layer, numbers->str));
}
