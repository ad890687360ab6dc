#include "plan/make_plan.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "plan/expression.h"
#include "plan/pytest_files.h"
#include "plan/steps.h"
#include "plan/typed_steps.h"
#include "rules/policy.h"
#include "rules/words.h"

static bool read_modes(const Mode *known, char **typed, GPtrArray **names, GError **error) {
    if (!typed)
        return true;
    *names = g_ptr_array_new();
    g_autofree char *joined = g_strjoinv(",", typed);
    g_auto(GStrv) words = g_strsplit(*joined ? joined : ",", ",", -1);
    for (char **word = words; *word; word++) {
        const char *name = "none";
        if (known != TO_STATIC_MODES || !g_str_equal(*word, name)) {
            const Mode *mode = mode_find(known, g_strstrip(*word), error);
            if (!mode)
                return false;
            name = mode->name;
        }
        if (!array_has_string(*names, name))
            g_ptr_array_add(*names, (char *)g_intern_string(name));
    }
    return true;
}

static bool read_pytest_arguments(Plan *plan, GError **error) {
    const char *marks = plan->settings.marks;
    for (char **typed = plan->settings.pytest_arguments; typed && *typed; typed++) {
        g_autofree char **words = NULL;
        if ((*typed)[strspn(*typed, " ")] && !g_shell_parse_argv(*typed, NULL, &words, error)) {
            g_prefix_error(error, "--pytest-args: ");
            return false;
        }
        for (char **word = words; word && *word; word++)
            g_ptr_array_add(plan->pytest_arguments, *word);
    }
    if (marks && *marks && !expression_evaluate(marks, NULL, NULL).valid)
        return fail(
            error,
            "-m '%s' is no expression; write it as in -m 'slow and not gpu', at most %d deep",
            marks, EXPRESSION_MAX_DEPTH);
    if (marks) {
        g_ptr_array_add(plan->pytest_arguments, g_strdup("-m"));
        g_ptr_array_add(plan->pytest_arguments, g_strdup(marks));
    }
    return true;
}

static bool check_folders(const Plan *plan, GError **error) {
    const char *cwd = plan->settings.cwd;
    if (cwd && !g_str_equal(cwd, "root") && !g_str_equal(cwd, "file") &&
        !g_file_test(cwd, G_FILE_TEST_IS_DIR))
        return fail(error, "--cwd takes root, file or a folder, and there is no folder '%s'", cwd);
    EACH (TestFile, file, plan->files) {
        EACH (Pattern, pattern, file->patterns) {
            const char *folder = rule_cwd_folder(pattern->rule);
            g_autofree char *absolute = folder ? place_absolute(folder) : NULL;
            if (folder && !g_file_test(absolute, G_FILE_TEST_IS_DIR))
                return fail(
                    error,
                    "%s: there is no folder '%s'; write root, file or a folder from the root",
                    location_name(pattern->rule->where), folder);
        }
    }
    return true;
}

static bool read_options(Plan *plan, GError **error) {
    const Settings *settings = &plan->settings;
    int platform =
        settings->platform ? word_choose(settings->platform, PLATFORM_NAMES, "platform", error) : 0;
    if (platform < 0)
        return false;
    plan->platform = PLATFORM_NAMES[platform];
    int isolation = settings->isolation
                        ? word_choose(settings->isolation, ISOLATION_NAMES, "--isolate unit", error)
                        : ISOLATE_FILE;
    if (isolation < 0)
        return false;
    plan->isolation = isolation;
    plan->rules = rules_load(settings->rules, error);
    return plan->rules && read_pytest_arguments(plan, error) &&
           read_modes(&g_array_index(plan->rules->modes, Mode, 0), settings->modes, &plan->modes,
                      error) &&
           read_modes(TO_STATIC_MODES, settings->to_static, &plan->to_static, error);
}

static bool choose_interpreters(Plan *plan, const Discovery *discovery, GError **error) {
    const Settings *settings = &plan->settings;
    bool needs_python = discovery->pytest_folders->len > 0;
    EACH (TestFile, file, discovery->found->files)
        needs_python |= !file->program;
    if (needs_python && !plan->interpreters)
        plan->interpreters =
            interpreters_choose(settings->pythons, settings->paddles, settings->withs, error);
    return !needs_python || plan->interpreters;
}

static void warn_of_empty_folders(const Plan *plan) {
    EACH (char, folder, plan->searched) {
        g_autofree char *relative = path_relative(folder, place_root());
        bool has_file = false;
        EACH (TestFile, file, plan->files) {
            g_autofree char *path = has_file ? NULL : place_absolute(file->path);
            has_file = has_file || path_is_within(path, folder) ||
                       (file->program && path_is_within(file->program, folder));
        }
        if (!has_file)
            print_error("warning: there is no test file in %s", relative);
    }
}

static bool find_files(Plan *plan, GError **error) {
    const Settings *settings = &plan->settings;
    g_auto(Discovery) discovery = {0};
    if (!typed_steps_choose(&plan->settings, plan->rules, error) ||
        !discover(&discovery, settings, plan->rules, error) ||
        !choose_interpreters(plan, &discovery, error) ||
        !pytest_choose_files(plan, &discovery, error) || !steps_link(plan, &discovery, error) ||
        !choose_interpreters(plan, &discovery, error))
        return false;
    test_files_finish(discovery.found, plan->rules);
    plan->files = g_ptr_array_ref(discovery.found->files);
    plan->left_out = g_hash_table_ref(discovery.found->left_out);
    plan->searched = g_ptr_array_ref(discovery.searched);
    bool is_in_root = !settings->operands && array_has_string(plan->searched, place_root());
    if (is_in_root && !settings->is_upgrade && !plan->files->len &&
        !g_hash_table_size(plan->left_out) && !discovery.pytest_folders->len)
        return fail(error,
                    "there is no cases/ folder, and no test_*.py in %s; say where the tests are, "
                    "or write a script rule",
                    place_root());
    warn_of_empty_folders(plan);
    return true;
}

Plan *plan_new(const PlanRequest *request, GError **error) {
    g_autoptr(Plan) plan = g_new(Plan, 1);
    *plan = (Plan){.settings = request->settings,
                   .failed_in = request->failed_in,
                   .pytest_arguments = array_of_strings()};
    if (request->uses_store && settings_are_traced(&plan->settings))
        plan->store_folder = settings_out(&plan->settings);
    if (request->interpreters)
        plan->interpreters = g_ptr_array_ref(request->interpreters);
    bool made = read_options(plan, error) && find_files(plan, error) && check_folders(plan, error);
    return made ? g_steal_pointer(&plan) : NULL;
}
