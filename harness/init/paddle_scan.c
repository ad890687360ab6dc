#include "init/paddle_checkout.h"

#include "base/array.h"
#include "base/files.h"
#include "rules/source.h"

typedef struct {
    const char *path;
    char *folder;
    char *stem;
    GPtrArray *imports; /* the last part of each module's name */
    bool uses;
} Module;

static void module_free(void *pointer) {
    Module *module = pointer;
    g_free(module->folder);
    g_free(module->stem);
    g_ptr_array_unref(module->imports);
    g_free(module);
}

static GRegex *compile(const char *expression) {
    return g_regex_new(expression, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
}

static Module *read_module(const char *path, const GRegex *subclass, const GRegex *import) {
    g_autofree char *source = source_read(path, NULL);
    Module module = {path, g_path_get_dirname(path), path_stem(path), array_of_strings(),
                     source && g_regex_match(subclass, source, 0, NULL)};
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(import, source ? source : "", 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(module.imports, g_match_info_fetch(match, 1));
    return g_memdup2(&module, sizeof module);
}

/* A module beside the importer comes first; otherwise any of that name may be on the path. */
static bool imports_user(const Module *module, GHashTable *by_stem) {
    EACH (char, name, module->imports) {
        bool uses = false;
        EACH (Module, other, g_hash_table_lookup(by_stem, name)) {
            bool beside = g_str_equal(other->folder, module->folder) && other != module;
            uses = other->uses || (uses && !beside);
            if (beside)
                break;
        }
        if (uses)
            return true;
    }
    return false;
}

/* The tests whose source matches, or that of a module whose classes they import, except `base`. */
static GPtrArray *tests_reaching(const TestIndex *tests, const char *expression, const char *base) {
    g_autoptr(GRegex) subclass = compile(expression);
    /* A whole module, or a class, which the loader collects or which is there to be extended. */
    g_autoptr(GRegex) import = compile("^(?|import (?:\\w+\\.)*(\\w+)|from [\\w.]*?(\\w+) import "
                                       "(?:\\([^)]*|.*)\\b[A-Z]\\w*[a-z])");
    g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func(module_free);
    g_autoptr(GHashTable) by_stem = table_by_string((GDestroyNotify)g_ptr_array_unref);
    EACH (char, path, tests->all) {
        if (!g_str_has_prefix(path, "test/") || !g_str_has_suffix(path, ".py"))
            continue;
        Module *module = read_module(path, subclass, import);
        g_ptr_array_add(modules, module);
        if (!g_hash_table_contains(by_stem, module->stem))
            g_hash_table_insert(by_stem, g_strdup(module->stem), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_stem, module->stem), module);
    }
    g_hash_table_remove(by_stem, base);
    for (bool spread = true; spread;) {
        spread = false;
        EACH (Module, module, modules)
            if (!module->uses && imports_user(module, by_stem))
                module->uses = spread = true;
    }
    GPtrArray *paths = g_ptr_array_new();
    EACH (Module, module, modules)
        if (module->uses && g_str_has_prefix(module->stem, "test_"))
            g_ptr_array_add(paths, (char *)module->path);
    return paths;
}

GPtrArray *paddle_tests_using(const TestIndex *tests, const char *classes, const char *base) {
    g_autofree char *expression = g_strdup_printf(
        "^[ \\t]*class \\w+\\([^)]*\\b(?:%s)\\b|\\((?:\\w+\\.)?(?:%s),\\)", classes, classes);
    return tests_reaching(tests, expression, base);
}

GPtrArray *paddle_tests_with_cases(const TestIndex *tests) {
    return tests_reaching(
        tests, "^[ \\t]+(async )?(def (test|runTest)|test\\w* = )|load_tests|^from .* import \\*",
        "");
}

static void add_build_names(const char *path, bool executable, void *names) {
    if (g_str_has_suffix(path, ".cc") || g_str_has_suffix(path, ".cu"))
        g_hash_table_add(names, path_stem(path));
    bool is_cmake = g_str_has_suffix(path, "/CMakeLists.txt") || g_str_has_suffix(path, ".cmake");
    g_autofree char *text = is_cmake ? source_read(path, NULL) : NULL;
    for (const char *at = text; at && *at;) {
        size_t length = strspn(at, IDENTIFIER_CHARACTERS "-");
        if (length)
            g_hash_table_add(names, g_strndup(at, length));
        at = *at == '#' ? source_line_end(at) : at + MAX(length, 1);
    }
}

GHashTable *paddle_build_names(void) {
    GHashTable *names = table_by_string(NULL);
    test_index_walk("test", add_build_names, names);
    test_index_walk("paddle", add_build_names, names);
    return names;
}
