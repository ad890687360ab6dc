#include "trees/kept_files.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "trees/column_trees.h"
#include "trees/keeper/layer.h"
#include "trees/visit.h"

#include <unistd.h>
#include <xxhash.h>

/* Then a line for each file, with its digest and its escaped path. */
#define HEADING "# What irmatrix kept here, and will remove unless it has changed\n"

typedef struct {
    const TreeWrite *write;
    off_t size;
    char *name; /* in the column's folder */
    bool is_in_crowd;
} Candidate;

/* An unpacked data set must not push the few files that matter out of the list or the folder. */
enum { CROWD = 100 };

static off_t size_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : -1;
}

/* "" unless it is a file that is small enough to be kept. */
static char *digest_of(const char *path) {
    size_t length = 0;
    g_autofree char *bytes = file_read(path, (size_t)MAX_KEPT_MIB << 20, &length, NULL);
    if (!bytes)
        return g_strdup("");
    XXH128_hash_t digest = XXH3_128bits(bytes, length);
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", digest.high64,
                           digest.low64);
}

static bool has_digest(const char *path, const char *digest) {
    g_autofree char *own = digest_of(path);
    return *own && g_str_equal(own, digest);
}

static bool stays_in(const char *folder, const char *name) {
    g_autofree char *top = realpath(folder, NULL);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *expected = top ? g_build_filename(top, name, NULL) : NULL;
    return real && g_strcmp0(real, expected) == 0;
}

static void remove_column(const char *folder) {
    g_autofree char *list = g_build_filename(folder, KEPT_FILES_LIST, NULL);
    g_autofree char *text = file_read(list, 64 << 20, NULL, NULL);
    if (!text || !g_str_has_prefix(text, HEADING))
        return;
    g_auto(GStrv) lines = g_strsplit(text + strlen(HEADING), "\n", -1);
    for (char **line = lines; *line && strchr(*line, ' '); line++) {
        char *space = strchr(*line, ' ');
        *space = '\0';
        g_autofree char *name = g_strcompress(space + 1);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        bool is_gone = stays_in(folder, name) && has_digest(path, *line) && unlink(path) == 0;
        while (is_gone && strrchr(path, '/') > path + strlen(folder)) {
            *strrchr(path, '/') = '\0';
            is_gone = rmdir(path) == 0;
        }
    }
    unlink(list);
    rmdir(folder);
}

void kept_files_remove(const char *out) {
    g_autofree char *top = g_build_filename(out, "files", NULL);
    g_autoptr(GPtrArray) names = folder_names(top, NULL);
    EACH (char, name, names) {
        g_autofree char *folder = g_build_filename(top, name, NULL);
        remove_column(folder);
    }
    if (names && names->len)
        rmdir(top);
}

static int smallest_first(const void *first, const void *second) {
    const Candidate *a = *(Candidate *const *)first;
    const Candidate *b = *(Candidate *const *)second;
    if (a->is_in_crowd != b->is_in_crowd)
        return a->is_in_crowd - b->is_in_crowd;
    return a->size == b->size ? strcmp(a->write->path, b->write->path) : a->size < b->size ? -1 : 1;
}

static bool is_as_in_project(const Candidate *candidate) {
    g_autofree char *original = place_absolute(candidate->write->path);
    if (size_of(original) != candidate->size)
        return false;
    g_autofree char *digest = digest_of(original);
    return has_digest(candidate->write->content, digest);
}

static Candidate *candidate_new(const TreeWrite *write) {
    char *name = g_strdup(write->path);
    for (char *up = name; g_str_has_prefix(up, "../"); up += strlen("../"))
        memset(up, '_', 2);
    return NEW(Candidate, .write = write, .size = size_of(write->content), .name = name);
}

static void candidate_free(void *candidate) {
    g_free(((Candidate *)candidate)->name);
    g_free(candidate);
}

static void mark_crowds(const GPtrArray *candidates) {
    g_autoptr(GHashTable) counts = table_by_string(NULL);
    EACH (Candidate, candidate, candidates) {
        char *folder = g_path_get_dirname(candidate->name);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, folder));
        g_hash_table_insert(counts, folder, GUINT_TO_POINTER(count + 1));
    }
    EACH (Candidate, candidate, candidates) {
        g_autofree char *folder = g_path_get_dirname(candidate->name);
        candidate->is_in_crowd = GPOINTER_TO_UINT(g_hash_table_lookup(counts, folder)) > CROWD;
    }
}

static GPtrArray *gather(const Tree *tree, GHashTable *removed) {
    GPtrArray *candidates = g_ptr_array_new_with_free_func(candidate_free);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, tree->latest);
    for (void *path, *version; g_hash_table_iter_next(&iterator, &path, &version);) {
        const TreeWrite *write = &((FileVersion *)version)->write;
        g_autofree char *original = place_absolute(path);
        if (path_is_cache(path))
            continue;
        if (write->content)
            g_ptr_array_add(candidates, candidate_new(write));
        else if (size_of(original) >= 0)
            g_hash_table_add(removed, path);
    }
    mark_crowds(candidates);
    g_ptr_array_sort(candidates, smallest_first);
    return candidates;
}

/* Returns how many were kept. The list comes first, so that a kill leaves no file unaccounted for.
 */
static guint keep(const GPtrArray *candidates, const char *folder) {
    g_autoptr(GString) list = g_string_new(HEADING);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    off_t room = (off_t)MAX_KEPT_MIB << 20;
    EACH (Candidate, candidate, candidates) {
        g_autofree char *path = g_build_filename(folder, candidate->name, NULL);
        struct stat status;
        if (chosen->len == MAX_KEPT_FILES || candidate->size > room || lstat(path, &status) == 0)
            continue;
        room -= candidate->size;
        g_autofree char *digest = digest_of(candidate->write->content);
        g_autofree char *escaped = g_strescape(candidate->name, NULL);
        g_string_append_printf(list, "%s %s\n", digest, escaped);
        g_ptr_array_add(chosen, candidate);
    }
    g_autofree char *list_path = g_build_filename(folder, KEPT_FILES_LIST, NULL);
    if (!chosen->len || access(list_path, F_OK) == 0 || !folder_make(folder, NULL) ||
        !file_write(list_path, list->str, -1, NULL))
        return 0;
    guint count = 0;
    EACH (Candidate, candidate, chosen) {
        const TreeWrite *write = candidate->write;
        g_autofree char *path = g_build_filename(folder, candidate->name, NULL);
        g_autofree char *parent = g_path_get_dirname(path);
        count +=
            folder_make(parent, NULL) && (link(write->content, path) == 0 ||
                                          file_duplicate(write->content, path, G_MAXINT64) == 0);
    }
    return count;
}

static GPtrArray *sorted_keys(GHashTable *set) {
    GPtrArray *keys = array_of_strings();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, set);
    for (void *key; g_hash_table_iter_next(&iterator, &key, NULL);)
        g_ptr_array_add(keys, g_strdup(key));
    g_ptr_array_sort(keys, array_compare_strings);
    return keys;
}

KeptFiles kept_files_write(const char *out) {
    g_autoptr(GHashTable) changed = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) in_crowds = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) removed = g_hash_table_new(g_str_hash, g_str_equal);
    guint left_out = 0;
    EACH (Tree, tree, trees_all()) {
        if (tree->round != 0)
            continue;
        g_autoptr(GPtrArray) candidates = gather(tree, removed);
        EACH (Candidate, candidate, candidates) {
            char *path = (char *)candidate->write->path;
            if (!g_hash_table_contains(changed, path) && !g_hash_table_contains(in_crowds, path) &&
                !is_as_in_project(candidate))
                g_hash_table_add(candidate->is_in_crowd ? in_crowds : changed, path);
        }
        g_autofree char *name = g_strdelimit(g_strdup(column_name(tree->column)), " /", '-');
        g_autofree char *folder = g_build_filename(out, "files", name, NULL);
        left_out += candidates->len - keep(candidates, folder);
    }
    KeptFiles kept = {
        .changed = sorted_keys(changed), .removed = sorted_keys(removed), .left_out = left_out};
    g_ptr_array_extend_and_steal(kept.changed, sorted_keys(in_crowds));
    return kept;
}

void kept_files_clear(KeptFiles *kept) {
    g_clear_pointer(&kept->changed, g_ptr_array_unref);
    g_clear_pointer(&kept->removed, g_ptr_array_unref);
}
