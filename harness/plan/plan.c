#include "plan/plan.h"

#include "base/array.h"
#include "rules/policy.h"

void plan_free(Plan *plan) {
    g_clear_pointer(&plan->files, g_ptr_array_unref);
    g_clear_pointer(&plan->rules, rules_free);
    g_clear_pointer(&plan->interpreters, g_ptr_array_unref);
    g_clear_pointer(&plan->modes, g_ptr_array_unref);
    g_clear_pointer(&plan->to_static, g_ptr_array_unref);
    g_clear_pointer(&plan->left_out, g_hash_table_unref);
    g_clear_pointer(&plan->searched, g_ptr_array_unref);
    g_ptr_array_unref(plan->pytest_arguments);
    g_free(plan->accounts);
    g_free(plan);
}

const TestFile *plan_file(const Plan *plan, const char *path) {
    EACH (TestFile, file, plan->files)
        if (file->path == path)
            return file;
    return NULL;
}

static GPtrArray *plan_modes(const Plan *plan) {
    if (plan->modes)
        return g_ptr_array_ref(plan->modes);
    GPtrArray *modes = g_ptr_array_new();
    static const char *const of_upgrade[] = {"default", NULL};
    for (const char *const *mode = plan->settings.is_upgrade ? of_upgrade : DEFAULT_MODES; *mode;
         mode++)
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
        bool declares = !file->command && pattern->rule->action == case_kind_action(file->kind);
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
            return g_intern_string("default");
    return column.mode;
}

static void add_tasks(const Plan *plan, const TestFile *file, const Interpreter *python,
                      GPtrArray *tasks) {
    Policy policy = policy_for_columns(plan, file, python);
    const Rule *own_modes = policy_rule(&policy, ACTION_MODES);
    g_autoptr(GPtrArray) modes = g_ptr_array_new();
    g_autoptr(GPtrArray) usual = plan_modes(plan);
    const GPtrArray *offered = own_modes ? own_modes->arguments : usual;
    if (policy.by[ACTION_SUFFIXED])
        g_ptr_array_add(modes, "default");
    else
        EACH (char, mode, offered)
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
