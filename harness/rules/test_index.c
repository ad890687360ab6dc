#include "rules/test_index.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "base/text.h"
#include "rules/pattern.h"

#include <sys/stat.h>

typedef struct Folder {
    const char *path;
    struct stat status;
    const struct Folder *parent;
    bool built;
} Folder;

/* Enough of a stem to rule out most misspellings cheaply: hundreds of stale names meet thousands
 * of files. */
typedef struct {
    size_t length;
    guint64 pairs; /* a bit for each pair of neighbouring letters */
} Sketch;

static Sketch sketch_of(const char *path) {
    g_autofree char *stem = path_stem(path);
    Sketch sketch = {strlen(stem)};
    for (size_t i = 1; i < sketch.length; i++)
        sketch.pairs |= 1ULL << (((stem[i - 1] | 0x20U) * 37 + (stem[i] | 0x20U)) & 63);
    return sketch;
}

/* A misspelling has at most three edits, and one edit takes away at most two pairs. */
static bool may_be_near(Sketch a, Sketch b) {
    return MAX(a.length, b.length) - MIN(a.length, b.length) <= 3 &&
           __builtin_popcountll(a.pairs & ~b.pairs) <= 6 &&
           __builtin_popcountll(b.pairs & ~a.pairs) <= 6;
}

static bool closes_loop(const Folder *folder) {
    for (const Folder *above = folder->parent; above; above = above->parent)
        if (above->status.st_ino == folder->status.st_ino &&
            above->status.st_dev == folder->status.st_dev)
            return true;
    return false;
}

static void walk(Folder *folder, PathVisitor *visit, void *data) {
    g_autofree char *absolute = place_absolute(folder->path);
    g_autoptr(GPtrArray) names = folder_names(absolute, NULL);
    folder->built |= g_str_equal(folder->path, "build") ||
                     (folder->parent && array_has_string(names, "CMakeCache.txt"));
    EACH (char, name, names) {
        g_autofree char *path = g_build_filename(folder->path, name, NULL);
        g_autofree char *whole = g_build_filename(absolute, name, NULL);
        Folder inner = {path, .parent = folder, .built = folder->built};
        if (stat(whole, &inner.status) != 0)
            continue;
        bool executable = (inner.status.st_mode & 0111) && !strchr(name, '.');
        if (S_ISDIR(inner.status.st_mode) && !folder_is_skipped(whole) && !closes_loop(&inner))
            walk(&inner, visit, data);
        else if (S_ISREG(inner.status.st_mode) && (executable || !folder->built))
            visit(path, executable, data);
    }
}

void test_index_walk(const char *folder, PathVisitor *visit, void *data) {
    g_autofree char *absolute = place_absolute(folder);
    Folder top = {folder};
    if (stat(absolute, &top.status) == 0)
        walk(&top, visit, data);
}

TestIndex *test_index_new(void) {
    return NEW(TestIndex, g_ptr_array_new(), array_of_strings(),
               g_array_new(FALSE, FALSE, sizeof(Sketch)));
}

static void add_file(const char *path, bool executable, void *data) {
    TestIndex *tests = data;
    const char *slash = strrchr(path, '/');
    g_autofree char *name = g_ascii_strdown(slash ? slash + 1 : path, -1);
    bool python = g_str_has_suffix(name, ".py");
    bool test = g_str_has_prefix(name, "test_") && (python || g_str_has_suffix(name, ".c"));
    if (!test && !python && !executable && !g_str_has_suffix(name, ".ipynb"))
        return;
    char *copy = g_strdup(path);
    g_ptr_array_add(tests->all, copy);
    if (!test)
        return;
    Sketch sketch = sketch_of(path);
    g_ptr_array_add(tests->tests, copy);
    g_array_append_val(tests->sketches, sketch);
}

void test_index_add(TestIndex *tests, const char *path) {
    add_file(path, true, tests);
}

TestIndex *test_index_scan(const Rules *rules) {
    TestIndex *tests = test_index_new();
    test_index_walk("", add_file, tests);
    if (!rules)
        return tests;
    EACH (Rule, rule, rules->rules)
        if (rule->action == ACTION_COMMAND && !array_has_string(tests->all, rule->subject))
            test_index_add(tests, rule->subject);
    return tests;
}

void test_index_free(TestIndex *tests) {
    g_ptr_array_unref(tests->tests);
    g_ptr_array_unref(tests->all);
    g_array_unref(tests->sketches);
    g_free(tests);
}

GPtrArray *test_index_find(const TestIndex *tests, const char *file_glob) {
    GPtrArray *found = g_ptr_array_new();
    const GPtrArray *tiers[] = {tests->tests, tests->all};
    for (size_t i = 0; i < G_N_ELEMENTS(tiers) && !found->len; i++) {
        EACH (char, path, tiers[i]) {
            g_autofree char *stem = path_stem(path);
            if (pattern_matches_file(&(Pattern){.file_glob = (char *)file_glob}, path, stem))
                g_ptr_array_add(found, path);
        }
    }
    return found;
}

char *test_index_nearest(const TestIndex *tests, const char *text) {
    bool by_path = strchr(text, '/');
    g_autofree char *stem = path_stem(text);
    Sketch sketch = sketch_of(text);
    g_autoptr(GPtrArray) stems = array_of_strings();
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (guint i = 0; i < tests->tests->len; i++) {
        if (may_be_near(sketch, g_array_index(tests->sketches, Sketch, i))) {
            g_ptr_array_add(stems, path_stem(tests->tests->pdata[i]));
            g_ptr_array_add(paths, tests->tests->pdata[i]);
        }
    }
    const char *near = by_path ? text_nearest_in(text, paths) : NULL;
    guint index;
    if (!near && g_ptr_array_find(stems, text_nearest_in(stem, stems), &index))
        near = (by_path ? paths : stems)->pdata[index];
    return g_strdup(near);
}
