#include "plan/discover.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "base/text.h"

#include <elf.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    GPtrArray *files;
    GHashTable *by_identity; /* a Python file's path, or a program's */
    GHashTable *ancestors;   /* of the folder being searched, against loops of links */
    guint found;             /* counting a file each time that it is met */
} FileSearch;

static void test_file_free(void *pointer) {
    TestFile *file = pointer;
    g_free(file->program);
    g_clear_pointer(&file->selectors, g_ptr_array_unref);
    g_clear_pointer(&file->patterns, g_ptr_array_unref);
    g_free(file);
}

static bool file_holds(const char *path, const char *start, const char *wanted) {
    g_autoptr(GMappedFile) mapped = g_mapped_file_new(path, FALSE, NULL);
    size_t length = mapped ? g_mapped_file_get_length(mapped) : 0;
    const char *bytes = length > strlen(start) ? g_mapped_file_get_contents(mapped) : NULL;
    return bytes && memcmp(bytes, start, strlen(start)) == 0 &&
           memmem(bytes, length, wanted, strlen(wanted));
}

static bool is_cmocka_program(const char *path) {
    return !g_str_has_suffix(path, ".so") && !strstr(strrchr(path, '/'), ".so.") &&
           access(path, X_OK) == 0 && file_holds(path, ELFMAG, "_cmocka_run_group_tests");
}

/* The program that was built from a C source: beside it, or at the same place under build/. */
static char *find_program(const char *source) {
    g_autofree char *beside = g_strndup(source, strlen(source) - strlen(".c"));
    g_autofree char *relative = path_relative(beside, place_root());
    /* An instrumented irmatrix, in build/FLAVOR, runs the programs of its own flavour. */
    g_autofree char *own = place_support(relative);
    g_autofree char *built = g_str_has_prefix(own, place_root()) && is_cmocka_program(own)
                                 ? g_steal_pointer(&own)
                                 : g_build_filename(place_root(), "build", relative, NULL);
    return is_cmocka_program(beside)  ? g_steal_pointer(&beside)
           : is_cmocka_program(built) ? g_steal_pointer(&built)
                                      : NULL;
}

static bool is_newer(const char *path, const char *other) {
    struct stat a;
    struct stat b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_mtime > b.st_mtime;
}

static bool add(FileSearch *search, const char *absolute, const char *program, const char *selector,
                GError **error) {
    g_autofree char *path = path_relative(absolute, place_root());
    if (!g_utf8_validate(absolute, -1, NULL))
        return fail(error, "the path %s is not UTF-8; rename it", absolute);
    TestFile *file = g_hash_table_lookup(search->by_identity, program ? program : absolute);
    if (!file) {
        file = g_new0(TestFile, 1);
        file->program = g_strdup(program);
        file->kind = program ? CASES_CMOCKA : CASES_PYTHON;
        file->selectors = selector ? array_of_strings() : NULL;
        g_ptr_array_add(search->files, file);
        g_hash_table_insert(search->by_identity, g_strdup(program ? program : absolute), file);
    }
    search->found++;
    file->named |= g_hash_table_size(search->ancestors) == 0;
    if (!file->path || g_str_has_suffix(path, ".c"))
        file->path = g_intern_string(path);
    if (!selector)
        g_clear_pointer(&file->selectors, g_ptr_array_unref);
    else if (file->selectors)
        g_ptr_array_add(file->selectors, g_strdup(selector));
    return true;
}

static bool add_source(FileSearch *search, const char *source, const char *selector, bool named,
                       GError **error) {
    g_autofree char *program = find_program(source);
    g_autofree char *shown = path_relative(source, place_root());
    if (program && is_newer(source, program))
        return fail(error, "%s is newer than its program %s; build it again", shown, program);
    if (!program && named)
        return fail(error, "%s has no cmocka program beside it or under build/; run make", shown);
    if (!program) {
        if (file_holds(source, "", "cmocka.h"))
            print_error("warning: %s has no program beside it or under build/, so it is left out",
                        shown);
        return true;
    }
    bool is_beside = g_str_has_prefix(source, program);
    return add(search, is_beside ? program : source, program, selector, error);
}

static bool search_folder(FileSearch *search, const char *folder, GError **error);

static bool search_entry(FileSearch *search, const char *folder, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    bool named_as_test = g_str_has_prefix(lower, "test_");
    struct stat status;
    if (stat(path, &status) != 0)
        return !named_as_test || fail_errno(error, "cannot read %s", path);
    if (S_ISDIR(status.st_mode))
        return folder_is_skipped(path) || search_folder(search, path, error);
    if (!S_ISREG(status.st_mode))
        return true;
    if (g_str_has_suffix(lower, ".py"))
        return !named_as_test || add(search, path, NULL, NULL, error);
    if (g_str_has_suffix(name, ".c"))
        return !named_as_test || add_source(search, path, NULL, false, error);
    return !(status.st_mode & 0111) || !is_cmocka_program(path) ||
           add(search, path, path, NULL, error);
}

static bool search_folder(FileSearch *search, const char *folder, GError **error) {
    g_autofree char *real = realpath(folder, NULL);
    if (!real || !g_hash_table_add(search->ancestors, g_strdup(real)))
        return true;
    g_autoptr(GPtrArray) names = folder_names(folder, error);
    EACH (char, name, names)
        if (!search_entry(search, folder, name, error))
            return false;
    g_hash_table_remove(search->ancestors, real);
    return names != NULL;
}

static bool add_folder(FileSearch *search, const char *path, const char *typed, GError **error) {
    guint before = search->found;
    if (!search_folder(search, path, error))
        return false;
    if (search->found == before)
        print_error("warning: there is no test file in %s", typed);
    return true;
}

static bool no_such_path(const char *typed, GError **error) {
    g_autofree char *folder = g_path_get_dirname(typed);
    g_autofree char *name = g_path_get_basename(typed);
    g_autoptr(GPtrArray) names = folder_names(folder, NULL);
    const char *near = names ? text_nearest(name, (const char *const *)array_vector(names)) : NULL;
    if (near)
        return fail(error, "there is no %s; did you mean %s/%s?", typed, folder, near);
    return fail(error, "there is no %s; name the files or folders that hold your tests", typed);
}

static bool add_operand(FileSearch *search, const char *operand, GError **error) {
    const char *split = strstr(operand, "::");
    const char *selector = split && split[2] ? split + 2 : NULL;
    g_autofree char *typed = split ? g_strndup(operand, split - operand) : g_strdup(operand);
    if (!g_file_test(typed, G_FILE_TEST_EXISTS))
        return no_such_path(typed, error);
    g_autofree char *relative = place_in_root(typed);
    g_autofree char *path = place_absolute(relative);
    g_autofree char *lower = g_ascii_strdown(path, -1);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return selector ? fail(error, "%s is a folder; to pick cases in it, use -k", typed)
                        : add_folder(search, path, typed, error);
    if (g_str_has_suffix(lower, ".py"))
        return add(search, path, NULL, selector, error);
    if (g_str_has_suffix(path, ".c"))
        return add_source(search, path, selector, true, error);
    if (is_cmocka_program(path))
        return add(search, path, path, selector, error);
    return fail(error, "%s is neither a .py file nor an executable cmocka program", typed);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp((*(TestFile *const *)a)->path, (*(TestFile *const *)b)->path);
}

GPtrArray *discover(char **operands, GError **error) {
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(test_file_free);
    g_autoptr(GHashTable) by_identity = table_by_string(NULL);
    g_autoptr(GHashTable) ancestors = table_by_string(NULL);
    FileSearch search = {files, by_identity, ancestors};
    for (; *operands; operands++)
        if (!add_operand(&search, *operands, error))
            return NULL;
    g_ptr_array_sort(files, compare_paths);
    return g_steal_pointer(&files);
}
