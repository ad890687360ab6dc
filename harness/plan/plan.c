#include "plan/plan.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "plan/expression.h"
#include "plan/pytest_files.h"
#include "plan/unmatched.h"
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
    const char *marks = plan->selection->marks;
    for (char **typed = plan->selection->pytest_arguments; typed && *typed; typed++) {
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
    const char *cwd = plan->selection->cwd;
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

static bool read_options(Plan *plan, const Settings *selection, GError **error) {
    int platform = selection->platform
                       ? word_choose(selection->platform, PLATFORM_NAMES, "platform", error)
                       : 0;
    if (platform < 0)
        return false;
    plan->platform = PLATFORM_NAMES[platform];
    int isolation = selection->isolation ? word_choose(selection->isolation, ISOLATION_NAMES,
                                                       "--isolate unit", error)
                                         : ISOLATE_FILE;
    if (isolation < 0)
        return false;
    plan->isolation = isolation;
    if (!(selection->timeout > 0 && selection->timeout <= 1e6))
        return fail(error, "--timeout takes seconds above 0 and up to 1000000");
    plan->rules = rules_load(selection->rules, error);
    return plan->rules && read_pytest_arguments(plan, error) &&
           read_modes(&g_array_index(plan->rules->modes, Mode, 0), selection->modes, &plan->modes,
                      error) &&
           read_modes(TO_STATIC_MODES, selection->to_static, &plan->to_static, error);
}

static bool choose_interpreters(Plan *plan, const Discovery *discovery, GError **error) {
    const Settings *selection = plan->selection;
    bool needs_python = discovery->pytest_folders->len > 0;
    EACH (TestFile, file, discovery->found->files)
        needs_python |= !file->program;
    if (needs_python)
        plan->interpreters = selection->interpreters
                                 ? g_ptr_array_ref(selection->interpreters)
                                 : interpreters_choose(selection->pythons, selection->paddles,
                                                       selection->withs, error);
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
    const Settings *selection = plan->selection;
    g_auto(Discovery) discovery = {0};
    if (!discover(&discovery, selection->operands, plan->rules, !selection->ignores_cases, error) ||
        !choose_interpreters(plan, &discovery, error) ||
        !pytest_choose_files(plan, &discovery, error))
        return false;
    test_files_finish(discovery.found, plan->rules);
    plan->files = g_ptr_array_ref(discovery.found->files);
    plan->left_out = g_hash_table_ref(discovery.found->left_out);
    plan->searched = g_ptr_array_ref(discovery.searched);
    bool is_in_root = !selection->operands && array_has_string(plan->searched, place_root());
    if (is_in_root && !selection->usual_mode && !plan->files->len &&
        !g_hash_table_size(plan->left_out) && !discovery.pytest_folders->len)
        return fail(error,
                    "there is no cases/ folder, and no test_*.py in %s; say where the tests are, "
                    "or write a script rule",
                    place_root());
    warn_of_empty_folders(plan);
    return true;
}

Plan *plan_new(const Settings *selection, GError **error) {
    g_autoptr(Plan) plan = g_new0(Plan, 1);
    plan->selection = selection;
    plan->pytest_arguments = array_of_strings();
    plan->expressions = g_ptr_array_new();
    plan->matches = matches_new();
    bool made = read_options(plan, selection, error) && find_files(plan, error) &&
                check_folders(plan, error);
    return made ? g_steal_pointer(&plan) : NULL;
}

void plan_free(Plan *plan) {
    g_clear_pointer(&plan->files, g_ptr_array_unref);
    g_clear_pointer(&plan->rules, rules_free);
    g_clear_pointer(&plan->interpreters, g_ptr_array_unref);
    g_clear_pointer(&plan->modes, g_ptr_array_unref);
    g_clear_pointer(&plan->to_static, g_ptr_array_unref);
    g_clear_pointer(&plan->left_out, g_hash_table_unref);
    g_clear_pointer(&plan->searched, g_ptr_array_unref);
    g_ptr_array_unref(plan->pytest_arguments);
    g_ptr_array_unref(plan->expressions);
    matches_free(plan->matches);
    g_free(plan);
}

static GPtrArray *plan_modes(const Plan *plan) {
    if (plan->modes)
        return g_ptr_array_ref(plan->modes);
    GPtrArray *modes = g_ptr_array_new();
    const char *one[] = {plan->selection->usual_mode, NULL};
    for (const char *const *mode = *one ? one : DEFAULT_MODES; *mode; mode++)
        g_ptr_array_add(modes, (char *)*mode);
    return modes;
}

ConditionContext plan_condition_context(const Plan *plan, const Interpreter *python,
                                        Column column) {
    return (ConditionContext){column.mode, column.to_static, plan->platform,
                              python ? python->label : NULL, python ? python->version : NULL};
}

/* A script or a command is a case only in the columns for which its rule holds. */
static bool is_case_in(const Plan *plan, const TestFile *file, const Interpreter *python,
                       const char *mode) {
    if (file->collected_by && !g_ptr_array_find(file->collected_by, python, NULL))
        return false;
    ConditionContext context = plan_condition_context(plan, python, (Column){.mode = mode});
    bool has_rule = false;
    EACH (Pattern, pattern, file->patterns) {
        bool declares = pattern->rule->action == case_kind_action(file->kind);
        if (declares && conditions_hold(pattern->rule->conditions, &context))
            return true;
        has_rule |= declares;
    }
    return !has_rule;
}

static Policy policy_for_columns(const Plan *plan, const TestFile *file,
                                 const Interpreter *python) {
    ConditionContext context = plan_condition_context(plan, python, (Column){.mode = "default"});
    return policy_decide(file->patterns, &context, NULL);
}

const char *plan_process_mode(const Plan *plan, const TestFile *file, Column column) {
    EACH (Interpreter, python, plan->interpreters)
        if (python->label == column.paddle &&
            policy_for_columns(plan, file, python).by[ACTION_SUFFIXED])
            return g_intern_static_string("default");
    return column.mode;
}

static void add_tasks(const Plan *plan, const TestFile *file, const Interpreter *python,
                      GPtrArray *tasks) {
    Policy policy = policy_for_columns(plan, file, python);
    const Rule *own_modes = policy_rule(&policy, ACTION_MODES);
    g_autoptr(GPtrArray) modes = g_ptr_array_new();
    g_autoptr(GPtrArray) usual = plan_modes(plan);
    if (policy.by[ACTION_SUFFIXED])
        g_ptr_array_add(modes, "default");
    else
        EACH (char, mode, own_modes ? own_modes->arguments : usual)
            if ((!plan->modes || array_has_string(plan->modes, mode)) &&
                !array_has_string(modes, mode))
                g_ptr_array_add(modes, mode);
    EACH (char, mode, modes) {
        Task task = {file, python, g_intern_string(mode)};
        if (is_case_in(plan, file, python, mode))
            g_ptr_array_add(tasks, g_memdup2(&task, sizeof task));
    }
}

GPtrArray *plan_tasks(const Plan *plan, const GPtrArray *files) {
    GPtrArray *tasks = g_ptr_array_new_with_free_func(g_free);
    EACH (TestFile, file, files) {
        if (file->program)
            add_tasks(plan, file, NULL, tasks);
        else
            EACH (Interpreter, python, plan->interpreters)
                add_tasks(plan, file, python, tasks);
    }
    return tasks;
}
