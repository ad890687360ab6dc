#include "plan/plan.h"

#include "base/array.h"
#include "base/places.h"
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

static bool read_options(Plan *plan, const SelectionOptions *selection, GError **error) {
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
    return plan->rules &&
           read_modes(&g_array_index(plan->rules->modes, Mode, 0), selection->modes, &plan->modes,
                      error) &&
           read_modes(TO_STATIC_MODES, selection->to_static, &plan->to_static, error);
}

Plan *plan_new(const SelectionOptions *selection, GError **error) {
    g_autoptr(Plan) plan = g_new0(Plan, 1);
    plan->selection = selection;
    plan->matches = matches_new();
    if (!read_options(plan, selection, error))
        return NULL;
    g_autofree char *cases = place_absolute("cases");
    if (!selection->operands && !g_file_test(cases, G_FILE_TEST_EXISTS)) {
        fail(error, "there is no cases/ folder; say where the tests are, as in: irmatrix run .");
        return NULL;
    }
    plan->files =
        discover(selection->operands ? selection->operands : (char *[]){cases, NULL}, error);
    if (!plan->files)
        return NULL;
    bool needs_python = false;
    EACH (TestFile, file, plan->files) {
        file->patterns = rules_for_file(plan->rules, file->path);
        needs_python = needs_python || !file->program;
    }
    if (needs_python)
        plan->interpreters =
            selection->interpreters
                ? g_ptr_array_ref(selection->interpreters)
                : interpreters_choose(selection->pythons, selection->paddles, error);
    return !needs_python || plan->interpreters ? g_steal_pointer(&plan) : NULL;
}

void plan_free(Plan *plan) {
    g_clear_pointer(&plan->files, g_ptr_array_unref);
    g_clear_pointer(&plan->rules, rules_free);
    g_clear_pointer(&plan->interpreters, g_ptr_array_unref);
    g_clear_pointer(&plan->modes, g_ptr_array_unref);
    g_clear_pointer(&plan->to_static, g_ptr_array_unref);
    matches_free(plan->matches);
    g_free(plan);
}

static GPtrArray *plan_modes(const Plan *plan) {
    if (plan->modes)
        return g_ptr_array_ref(plan->modes);
    GPtrArray *modes = g_ptr_array_new();
    for (const char *const *mode = DEFAULT_MODES; *mode; mode++)
        g_ptr_array_add(modes, (char *)*mode);
    return modes;
}

ConditionContext plan_condition_context(const Plan *plan, const Interpreter *python,
                                        Column column) {
    return (ConditionContext){column.mode, column.to_static, plan->platform,
                              python ? python->label : NULL, python ? python->version : NULL};
}

static void add_tasks(const Plan *plan, const TestFile *file, const Interpreter *python,
                      GPtrArray *tasks) {
    ConditionContext context = plan_condition_context(plan, python, (Column){.mode = "default"});
    Policy policy = policy_decide(file->patterns, &context, NULL);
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
