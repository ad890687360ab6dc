#include "plan/discover.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "base/text.h"
#include "plan/cmocka_programs.h"
#include "plan/pytest_config.h"
#include "record/output.h"

#include "plan/typed_steps.h"
#include <sys/stat.h>

typedef struct {
    Discovery *discovery;
    const Rules *rules;
    bool has_declared;     /* some rule makes a script or a notebook of a file */
    GHashTable *ancestors; /* of the folder being searched, against loops of links */
    bool declared_only;    /* tests that this search meets are left out */
    bool in_pytest_folder;
    bool has_conftest; /* outside any such folder */
    char **steps;      /* as in Settings */
    bool is_unasked;   /* it seeks a file that the user did not name */
    TestFile *latest;
} FileSearch;

static bool add(FileSearch *search, CaseKind kind, const char *path, const char *program,
                const char *selector, GError **error) {
    TestFile *file = test_files_add(search->discovery->found, kind, path, program, selector, error);
    if (file)
        file->named |= !search->is_unasked && g_hash_table_size(search->ancestors) == 0;
    search->latest = file;
    return file != NULL;
}

static bool leave_out(const FileSearch *search, const char *path, const char *reason) {
    test_files_leave_out(search->discovery->found, path, reason);
    return true;
}

static bool is_declared(const FileSearch *search, const char *path, Action action) {
    g_autofree char *relative = search->has_declared ? path_relative(path, place_root()) : NULL;
    g_autoptr(GPtrArray) patterns = relative ? rules_for_file(search->rules, relative) : NULL;
    EACH (Pattern, pattern, patterns)
        if (pattern->rule->action == action)
            return true;
    return false;
}

static bool is_newer(const char *path, const char *other) {
    struct stat a;
    struct stat b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_mtime > b.st_mtime;
}

static bool add_source(FileSearch *search, const char *source, const char *selector, bool named,
                       GError **error) {
    g_autofree char *program = cmocka_find_program(source);
    g_autofree char *shown = path_relative(source, place_root());
    if (program && is_newer(source, program))
        return fail(error, "%s is newer than its program %s; build it again", shown, program);
    if (!program && named)
        return fail(error, "%s has no cmocka program beside it or under build/; run make", shown);
    if (!program)
        return !cmocka_is_source(source) ||
               leave_out(search, source, "it has no program beside it or under build/");
    bool is_beside = g_str_has_prefix(source, program);
    return add(search, CASES_CMOCKA, is_beside ? program : source, program, selector, error);
}

static void add_pytest_folder(const FileSearch *search, const char *path, bool testpaths) {
    PytestFolder folder = {g_strdup(path), testpaths};
    g_ptr_array_add(search->discovery->pytest_folders, g_memdup2(&folder, sizeof folder));
}

static bool search_folder(FileSearch *search, const char *folder, GError **error);

static bool is_written_for_a_model(const char *path) {
    const char *name = g_strrstr(path, "/models/");
    g_autofree char *folder = name ? g_strndup(path, name - path) : NULL;
    return name && output_is_own(folder, name + 1);
}

static bool search_inner_folder(FileSearch *search, const char *folder, GError **error) {
    if (folder_is_skipped(folder))
        return true;
    if (search->in_pytest_folder || search->declared_only)
        return search_folder(search, folder, error);
    search->in_pytest_folder = pytest_has_settings_in(folder);
    if (search->in_pytest_folder)
        add_pytest_folder(search, folder, false);
    else
        search->has_conftest |= pytest_has_conftest_in(folder);
    bool searched = search_folder(search, folder, error);
    search->in_pytest_folder = false;
    return searched;
}

static bool search_python_file(FileSearch *search, const char *path, const char *lower,
                               GError **error) {
    bool named_as_test = g_str_has_prefix(lower, "test_");
    if (!g_str_equal(lower, "__init__.py") && is_declared(search, path, ACTION_SCRIPT))
        return add(search, CASES_SCRIPT, path, NULL, NULL, error);
    if ((!named_as_test && !g_str_has_suffix(lower, "_test.py")) || is_written_for_a_model(path))
        return true;
    if (search->declared_only)
        return leave_out(search, path, "no testpath rule has its folder");
    return named_as_test ? add(search, CASES_PYTHON, path, NULL, NULL, error)
                         : leave_out(search, path, "its name does not start with test_");
}

static bool search_entry(FileSearch *search, const char *folder, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    bool named_as_test = g_str_has_prefix(lower, "test_") && !search->declared_only;
    struct stat status;
    if (stat(path, &status) != 0)
        return !named_as_test || fail_errno(error, "cannot read %s", path);
    if (S_ISDIR(status.st_mode))
        return search_inner_folder(search, path, error);
    if (!S_ISREG(status.st_mode))
        return true;
    if (g_str_has_suffix(lower, ".py"))
        return search_python_file(search, path, lower, error);
    if (g_str_has_suffix(lower, ".ipynb"))
        return !is_declared(search, path, ACTION_NOTEBOOK) ||
               add(search, CASES_NOTEBOOK, path, NULL, NULL, error);
    if (g_str_has_suffix(name, ".c"))
        return !named_as_test || add_source(search, path, NULL, false, error);
    return search->declared_only || !(status.st_mode & 0111) || !cmocka_is_program(path) ||
           add(search, CASES_CMOCKA, path, path, NULL, error);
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

/* Adds the command of this name, or all of them for NULL. Returns whether there was any. */
static bool add_commands(FileSearch *search, const char *name, const char *selector) {
    bool any = false;
    EACH (Rule, rule, search->rules->rules) {
        if (rule->action != ACTION_COMMAND || (name && !g_str_equal(name, rule->subject)))
            continue;
        g_autofree char *path = place_absolute(rule->subject);
        TestFile *file =
            test_files_add(search->discovery->found, CASES_COMMAND, path, NULL, selector, NULL);
        file->named |= name && !search->is_unasked;
        search->latest = file;
        any = true;
    }
    return any;
}

/* The same for the steps of --run. */
static bool add_runs(FileSearch *search, const char *name, const char *selector) {
    bool any = false;
    EACH_PAIR (step, search->steps) {
        if (!*step[1] || (name && !g_str_equal(name, step[0])))
            continue;
        g_autofree char *path = place_absolute(step[0]);
        any = add(search, CASES_COMMAND, path, NULL, selector, NULL);
        if (any)
            search->latest->command = step[1];
    }
    return any;
}

static bool add_folder(FileSearch *search, const char *path, bool is_typed, GError **error) {
    bool is_root = g_str_equal(path, place_root());
    bool is_configured = pytest_is_configured(path);
    search->in_pytest_folder = is_configured;
    search->has_conftest = false;
    if (!search_folder(search, path, error))
        return false;
    if (is_configured || search->has_conftest)
        add_pytest_folder(search, path, is_root && !is_typed);
    if (is_root)
        add_commands(search, NULL, NULL);
    g_ptr_array_add(search->discovery->searched, g_strdup(path));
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

static bool add_named_file(FileSearch *search, const char *path, const char *typed,
                           const char *selector, GError **error) {
    g_autofree char *lower = g_ascii_strdown(path, -1);
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_str_has_suffix(lower, ".ipynb"))
        return add(search, CASES_NOTEBOOK, path, NULL, selector, error);
    if (g_str_has_suffix(path, ".c"))
        return add_source(search, path, selector, true, error);
    if (cmocka_is_program(path))
        return add(search, CASES_CMOCKA, path, path, selector, error);
    if (is_declared(search, path, ACTION_SCRIPT) || looks_like_script(search->rules, path))
        return add(search, CASES_SCRIPT, path, NULL, selector, error);
    /* pytest also collects doctests in text files, and whatever its plugins know. */
    if (g_str_has_suffix(lower, ".py") || pytest_is_configured(folder))
        return add(search, CASES_PYTHON, path, NULL, selector, error);
    return fail(error,
                "%s is neither a .py file nor an executable cmocka program; give any other "
                "program to --run",
                typed);
}

static bool add_operand(FileSearch *search, const char *operand, GError **error) {
    const char *split = strstr(operand, "::");
    const char *selector = split && split[2] ? split + 2 : NULL;
    g_autofree char *typed = split ? g_strndup(operand, split - operand) : g_strdup(operand);
    g_autofree char *relative = place_in_root(typed);
    g_autofree char *path = place_absolute(relative);
    if (add_runs(search, relative, selector) || add_commands(search, typed, selector) ||
        add_commands(search, relative, selector))
        return true;
    g_autofree char *job = g_str_has_suffix(path, ".py") ? model_job_path(path) : NULL;
    if (job && g_file_test(job, G_FILE_TEST_EXISTS))
        return add(search, CASES_MODEL, path, NULL, selector, error);
    if (!g_file_test(typed, G_FILE_TEST_EXISTS))
        return no_such_path(typed, error);
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return add_named_file(search, path, typed, selector, error);
    return selector ? fail(error, "%s is a folder; to pick cases in it, use -k", typed)
                    : add_folder(search, path, true, error);
}

static bool add_usual(FileSearch *search, bool prefers_cases, GError **error) {
    if (!rules_have(search->rules, ACTION_TESTPATH)) {
        g_autofree char *cases = place_absolute("cases");
        bool in_cases = prefers_cases && g_file_test(cases, G_FILE_TEST_IS_DIR);
        return add_folder(search, in_cases ? cases : place_root(), false, error);
    }
    search->declared_only = true;
    if (!search_folder(search, place_root(), error))
        return false;
    search->declared_only = false;
    add_commands(search, NULL, NULL);
    EACH (Rule, rule, search->rules->rules) {
        g_autofree char *path =
            rule->action == ACTION_TESTPATH ? place_absolute(rule->subject) : NULL;
        if (path && !(g_file_test(path, G_FILE_TEST_IS_DIR) ? add_folder(search, path, false, error)
                                                            : add_operand(search, path, error))) {
            g_prefix_error(error, "%s: ", location_name(rule->where));
            return false;
        }
    }
    return true;
}

static void pytest_folder_free(void *folder) {
    g_free(((PytestFolder *)folder)->path);
    g_free(folder);
}

static FileSearch search_new(Discovery *discovery, const Settings *settings, const Rules *rules,
                             GHashTable *ancestors) {
    return (FileSearch){.discovery = discovery,
                        .rules = rules,
                        .has_declared =
                            rules_have(rules, ACTION_SCRIPT) || rules_have(rules, ACTION_NOTEBOOK),
                        .ancestors = ancestors,
                        .steps = settings->steps};
}

bool discover(Discovery *discovery, const Settings *settings, const Rules *rules, GError **error) {
    *discovery = (Discovery){test_files_new(), g_ptr_array_new_with_free_func(pytest_folder_free),
                             array_of_strings()};
    g_autoptr(GHashTable) ancestors = table_by_string(NULL);
    FileSearch search = search_new(discovery, settings, rules, ancestors);
    /* To a project that is only being upgraded, cases/ is a folder like any other. */
    if (!settings->operands && !settings->runs)
        return add_usual(&search, !settings->is_upgrade || rules->files->len, error);
    if (settings->runs)
        add_runs(&search, NULL, NULL);
    EACH_TEXT (operand, settings->operands)
        if (!add_operand(&search, *operand, error))
            return false;
    return true;
}

TestFile *discover_predecessor(Discovery *discovery, const Settings *settings, const Rules *rules,
                               const char *path, GError **error) {
    g_autoptr(GHashTable) ancestors = table_by_string(NULL);
    FileSearch search = search_new(discovery, settings, rules, ancestors);
    search.is_unasked = true;
    g_autofree char *absolute = place_absolute(path);
    TestFile *known = g_hash_table_lookup(discovery->found->by_identity, absolute);
    if (known)
        return known;
    return add_operand(&search, absolute, error) ? search.latest : NULL;
}

void discovery_clear(Discovery *discovery) {
    g_clear_pointer(&discovery->found, test_files_free);
    g_clear_pointer(&discovery->pytest_folders, g_ptr_array_unref);
    g_clear_pointer(&discovery->searched, g_ptr_array_unref);
}
