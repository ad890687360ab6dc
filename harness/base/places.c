#include "base/places.h"

#include "base/array.h"
#include "base/files.h"

#include <fcntl.h>
#include <unistd.h>

bool is_rule_file(const char *name) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return name[0] != '.' && g_str_has_suffix(lower, ".rules");
}

static bool exists_in(const char *folder, const char *name, GFileTest test) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, test);
}

/* rules/ is a common name, so one that holds only other things is not irmatrix's. */
static bool has_own_rules(const char *folder) {
    g_autofree char *rules = g_build_filename(folder, "rules", NULL);
    g_autoptr(GPtrArray) names = folder_names(rules, NULL);
    bool has_others = false;
    EACH (char, name, names) {
        if (is_rule_file(name))
            return true;
        has_others |= name[0] != '.';
    }
    return names && !has_others;
}

static char *find_root(void) {
    g_autofree char *found = getcwd(NULL, 0);
    const char *working = found ? found : "/";
    if (exists_in(working, "rules", G_FILE_TEST_IS_DIR))
        return g_strdup(working);
    g_autofree char *folder = g_strdup(working);
    /* A submodule's .git is a file, and the project around it may well be the root. */
    while (!g_str_equal(folder, "/") && !exists_in(folder, ".git", G_FILE_TEST_IS_DIR)) {
        g_autofree char *below = folder;
        folder = g_path_get_dirname(below);
        if (has_own_rules(folder))
            return g_steal_pointer(&folder);
    }
    return g_strdup(working);
}

const char *place_root(void) {
    static char *root;
    if (!root)
        root = find_root();
    return root;
}

char *place_in_root(const char *typed) {
    g_autofree char *working = getcwd(NULL, 0);
    g_autofree char *absolute = g_canonicalize_filename(typed, working);
    char *relative = path_relative(absolute, place_root());
    /* An absolute path may reach the root through a symbolic link. */
    g_autofree char *real = g_str_has_prefix(relative, "..") ? realpath(typed, NULL) : NULL;
    if (!real)
        return relative;
    g_free(relative);
    return path_relative(real, place_root());
}

char *place_absolute(const char *path) {
    return g_canonicalize_filename(path, place_root());
}

bool place_is(const char *path, GFileTest test) {
    g_autofree char *absolute = place_absolute(path);
    return g_file_test(absolute, test);
}

bool place_is_own(const char *path) {
    if (!path_is_within(path, place_root()))
        return false;
    g_autofree char *driver = place_support("python");
    g_autofree char *inner = path_relative(path, place_root());
    return !path_is_within(path, driver) &&
           !g_regex_match_simple("(^|/)((site|dist)-packages|lib/python3[.\\d]*)/", inner,
                                 G_REGEX_RAW, 0);
}

char *place_support(const char *name) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program);
    return g_build_filename(folder, name, NULL);
}

char *place_cache(const char *name) {
    const char *chosen = g_getenv("IRMATRIX_CACHE");
    g_autofree char *path = chosen && *chosen
                                ? g_build_filename(chosen, name, NULL)
                                : g_build_filename(g_get_user_cache_dir(), "irmatrix", name, NULL);
    return g_canonicalize_filename(path, NULL);
}

char *place_out(const char *typed) {
    return typed ? g_canonicalize_filename(typed, NULL) : place_absolute("reports");
}

/* LD_PRELOAD has no way to quote a space or a colon, which the real path may hold. */
static const char *preloadable_path(const char *name) {
    static GHashTable *paths;
    paths = paths ? paths : g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(paths, name)) {
        g_autofree char *real = place_support(name);
        g_hash_table_insert(paths, (char *)name,
                            strpbrk(real, " :") ? g_strdup_printf("/proc/%d/fd/%d", getpid(),
                                                                  open(real, O_RDONLY | O_CLOEXEC))
                                                : g_strdup(real));
    }
    return g_hash_table_lookup(paths, name);
}

char **environment_prepend(char **environment, const char *name, const char *value) {
    const char *old = g_environ_getenv(environment, name);
    g_autofree char *joined = g_strconcat(value, old && *old ? ":" : NULL, old, NULL);
    return g_environ_setenv(environment, name, joined, TRUE);
}

char **environment_preloading(char **environment, const char *name) {
    environment = environment_prepend(environment, "LD_PRELOAD", preloadable_path(name));
    return environment_prepend(environment, "ASAN_OPTIONS",
                               "verify_asan_link_order=0"); /* ASan wants to be first */
}
