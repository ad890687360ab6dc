/* Turns what a Paddle checkout's CMake files say of its tests into rules. */
#include "init/paddle_checkout.h"

#include "base/array.h"
#include "base/error.h"
#include "base/files.h"
#include "base/glob.h"
#include "base/places.h"
#include "init/cmake/evaluate.h"
#include "init/cmake/if_condition.h"
#include "rules/mode.h"
#include "rules/source.h"
#include "rules/words.h"

static const char *const CPU_BUILD[] = {
    "UNIX",       "LINUX",    "WITH_TESTING", "WITH_PYTHON", "WITH_MKL",
    "WITH_MKLML", "WITH_AVX", "WITH_MKLDNN",  "WITH_ONEDNN", "WITH_CRYPTO",
};

/* For a part of a checkout. A whole one defines its own. */
static const char PY_TEST_MODULES[] =
    "function(py_test_modules name)\n"
    "  cmake_parse_arguments(arg SERIAL \"\" \"MODULES;DEPS;ENVS\" ${ARGN})\n"
    "  add_test(${name} env ${arg_ENVS} python ${arg_MODULES})\n"
    "  set_property(TEST ${name} PROPERTY RUN_SERIAL ${arg_SERIAL})\n"
    "endfunction()\n";

static bool has_cmake_file(const char *folder) {
    g_autofree char *path = g_build_filename(folder, "CMakeLists.txt", NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static CmakeProject *read_checkout(char **definitions) {
    g_autoptr(GPtrArray) all = array_of_strings();
    for (size_t i = 0; i < G_N_ELEMENTS(CPU_BUILD); i++)
        g_ptr_array_add(all, g_strconcat(CPU_BUILD[i], "=ON", NULL));
    const char *const roots[] = {"CMAKE_SOURCE", "CMAKE_BINARY", "PADDLE_SOURCE", "PADDLE_BINARY"};
    for (size_t i = 0; i < G_N_ELEMENTS(roots); i++)
        g_ptr_array_add(all, g_strconcat(roots[i], "_DIR=", place_root(), NULL));
    g_ptr_array_add(all, g_strdup("PYTHON_EXECUTABLE=python"));
    for (; definitions && *definitions; definitions++)
        g_ptr_array_add(all, g_strdup(*definitions));
    CmakeProject *project = cmake_project_new(all);
    g_autofree char *generic = source_read("cmake/generic.cmake", NULL);
    cmake_import_function(project, generic ? generic : "", "cmake/generic.cmake", "py_test");
    cmake_run_text(project, PY_TEST_MODULES, "irmatrix");
    g_autofree char *top = place_absolute("test");
    g_autoptr(GPtrArray) names = has_cmake_file(top) ? NULL : folder_names(top, NULL);
    if (!names)
        cmake_add_folder(project, top);
    EACH (char, name, names) {
        g_autofree char *folder = g_build_filename(top, name, NULL);
        cmake_add_folder(project, folder);
    }
    return project;
}

/* A test runs the files that its name or its command names, as modules or as paths. Of several
 * tests of one file, the one with its name stands for it, or else the first by name. */
static void note_file(GHashTable *by_file, const Ctest *test, const char *word) {
    g_autofree char *name = g_strconcat(word, g_str_has_suffix(word, ".py") ? "" : ".py", NULL);
    char *path = g_canonicalize_filename(name, test->folder);
    g_autofree char *stem = path_stem(path);
    const Ctest *other = g_hash_table_lookup(by_file, path);
    bool keeps_other = other && !g_str_equal(test->name, stem) &&
                       (g_str_equal(other->name, stem) || strcmp(other->name, test->name) < 0);
    g_hash_table_insert(by_file, path, (void *)(keeps_other ? other : test));
}

static GHashTable *tests_by_file(const CmakeProject *project) {
    GHashTable *by_file = table_by_string(NULL);
    g_autoptr(GList) tests = g_hash_table_get_values(project->tests);
    for (GList *link = tests; link; link = link->next) {
        const Ctest *test = link->data;
        note_file(by_file, test, test->name);
        EACH (char, word, test->command)
            note_file(by_file, test, word);
    }
    return by_file;
}

static bool is_assignment(const char *word) {
    size_t length = strspn(word, IDENTIFIER_CHARACTERS);
    return length && word[length] == '=' && !g_ascii_isdigit(*word) && !strchr(word, '\n');
}

/* Those of `cmake -E env` come last, since they beat the property. */
static GPtrArray *variables_of(const Ctest *test) {
    GPtrArray *variables = cmake_split(g_hash_table_lookup(test->properties, "ENVIRONMENT"));
    guint place = 0;
    if (g_ptr_array_find_with_equal_func(test->command, "env", g_str_equal, &place))
        for (char *word; (word = array_at(test->command, ++place)) && strchr(word, '=');)
            g_ptr_array_add(variables, g_strdup(word));
    return variables;
}

static void add_argument(GString *arguments, const char *text) {
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_autofree char *word = word_for_glob(escaped->str);
    g_string_append_printf(arguments, "  %s", word);
}

static void add_import_path(GString *folders, const Ctest *test, const char *value) {
    g_autofree char *top = place_absolute("test");
    g_auto(GStrv) entries = g_strsplit(value, ":", -1);
    for (char **entry = entries; *entry; entry++) {
        g_autofree char *folder = g_canonicalize_filename(*entry, test->folder);
        g_autofree char *relative = path_relative(folder, place_root());
        if (!g_str_equal(folder, test->folder) && path_is_within(folder, top) &&
            g_file_test(folder, G_FILE_TEST_IS_DIR))
            add_argument(folders, relative);
    }
}

static void add_variables(GString *out, const char *pattern, const Ctest *test,
                          GPtrArray *given_elsewhere) {
    static const char *const for_scripts[] = {"TEST_TARGET_NAME", "TEST_TIMEOUT", NULL};
    g_autoptr(GString) assignments = g_string_new(NULL);
    g_autoptr(GString) folders = g_string_new(NULL);
    bool chooses_ir = false;
    g_autoptr(GPtrArray) variables = variables_of(test);
    EACH (char, variable, variables) {
        g_autofree char *name = g_strndup(variable, strcspn(variable, "="));
        if (!is_assignment(variable) || g_strv_contains(for_scripts, name) ||
            array_has_string(given_elsewhere, name))
            continue;
        chooses_ir |= g_strv_contains(IR_FLAGS, name);
        if (g_str_equal(name, "PYTHONPATH"))
            add_import_path(folders, test, variable + strlen("PYTHONPATH="));
        else if (!strstr(variable, place_root())) /* there is no build to point at */
            add_argument(assignments, variable);
    }
    if (assignments->len)
        g_string_append_printf(out, "env  %s%s\n", pattern, assignments->str);
    if (folders->len)
        g_string_append_printf(out, "path  %s%s\n", pattern, folders->str);
    if (chooses_ir)
        g_string_append_printf(out, "modes  %s  default  # CMake chooses its IR\n", pattern);
}

static void add_properties(GString *out, const char *pattern, const Ctest *test) {
    const char *timeout = g_hash_table_lookup(test->properties, "TIMEOUT");
    const char *serial = g_hash_table_lookup(test->properties, "RUN_SERIAL");
    guint64 seconds = 0;
    if (timeout && g_ascii_string_to_unsigned(timeout, 10, 1, 1000000, &seconds, NULL))
        g_string_append_printf(out, "timeout  %s  %u\n", pattern, (unsigned)seconds);
    if (serial && cmake_is_true(serial))
        g_string_append_printf(out, "serial  %s  # RUN_SERIAL in CMake\n", pattern);
}

/* Whether the file may be a test after all. A fault that is the reason is printed, once. */
static bool is_in_doubt(const CmakeProject *project, const char *path, GHashTable *printed) {
    g_autofree char *stem = path_stem(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *folder = g_strdup(path);
    for (char *slash; (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        char *fault = g_hash_table_lookup(project->faults, folder);
        if (fault && has_cmake_file(folder) && g_hash_table_add(printed, fault))
            print_error("warning: %s, so no test in that folder is taken to be left out; "
                        "-D NAME=VALUE defines a variable",
                        fault);
        if (fault)
            return true;
    }
    return g_hash_table_contains(project->passed_over, stem) ||
           g_hash_table_contains(project->passed_over, name);
}

GPtrArray *paddle_cmake_add_rules(GString *out, const TestIndex *tests, char **definitions,
                                  GPtrArray *given_elsewhere, GPtrArray *left_out) {
    g_autoptr(CmakeProject) project = read_checkout(definitions);
    g_autoptr(GHashTable) by_file = tests_by_file(project);
    g_autoptr(GHashTable) printed = g_hash_table_new(NULL, NULL);
    GPtrArray *run = g_ptr_array_new();
    EACH (char, path, tests->tests) {
        if (!g_str_has_prefix(path, "test/") || !g_str_has_suffix(path, ".py"))
            continue;
        g_autofree char *absolute = place_absolute(path);
        g_autofree char *glob = glob_escape(path);
        g_autofree char *pattern = word_for_glob(glob);
        const Ctest *test = g_hash_table_lookup(by_file, absolute);
        if (test) {
            g_ptr_array_add(run, path);
            add_variables(out, pattern, test, given_elsewhere);
            add_properties(out, pattern, test);
        } else if (!is_in_doubt(project, absolute, printed)) {
            g_ptr_array_add(left_out, path);
        }
    }
    return run;
}
