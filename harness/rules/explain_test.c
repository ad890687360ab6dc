#include "rules/explain_test.h"

#include "base/array.h"
#include "record/column.h"
#include "rules/policy.h"

typedef struct {
    const Rules *rules;
    const GPtrArray *patterns;
    const char *name;
    const ExplainFilter *filter;
} ExplainedTest;

/* Answers in the order of their first appearance, each with the labels of all that gave it. */
typedef struct {
    GPtrArray *answers;
    GPtrArray *labels;
} Groups;

static void groups_clear(Groups *groups) {
    g_ptr_array_unref(groups->answers);
    g_ptr_array_unref(groups->labels);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Groups, groups_clear)

static void groups_add(Groups *groups, const char *label, const char *answer) {
    guint index;
    if (g_ptr_array_find_with_equal_func(groups->answers, answer, g_str_equal, &index)) {
        g_autofree char *earlier = groups->labels->pdata[index];
        groups->labels->pdata[index] = g_strconcat(earlier, ", ", label, NULL);
    } else {
        g_ptr_array_add(groups->answers, g_strdup(answer));
        g_ptr_array_add(groups->labels, g_strdup(label));
    }
}

static void groups_print(const Groups *groups, const char *lead, GString *out) {
    for (guint i = 0; i < groups->answers->len; i++)
        g_string_append_printf(out, "%s%s\n%s", lead, (char *)groups->labels->pdata[i],
                               (char *)groups->answers->pdata[i]);
}

static void add_row(GString *out, const char *topic, const char *value, const Pattern *by) {
    bool gives_reason = by && *by->rule->reason &&
                        (by->rule->action == ACTION_DISABLE || by->rule->action == ACTION_XFAIL);
    g_string_append_printf(out, "      %-9s %-27s  %s%s%s\n", topic, value,
                           by ? policy_source(by) : "no rule", gives_reason ? "  # " : "",
                           gives_reason ? by->rule->reason : "");
}

static void add_decision(GString *out, const char *topic, const Pattern *by,
                         const char *otherwise) {
    if (!by) {
        if (otherwise)
            add_row(out, topic, otherwise, NULL);
        return;
    }
    g_autofree char *effect = rule_effect(by->rule);
    const char *value = effect;
    if (g_str_has_prefix(effect, topic))
        value = effect[strlen(topic)] ? effect + strlen(topic) + 1 : "yes";
    add_row(out, topic, by->rule->action == ACTION_DISABLE && !by->rule->until ? "disabled" : value,
            by);
}

static bool sets_variable(const char *const *assignments, const char *assignment) {
    for (; assignments && *assignments; assignments++)
        if (strncmp(*assignments, assignment, strcspn(assignment, "=") + 1) == 0)
            return true;
    return false;
}

static GPtrArray *holding(const ExplainedTest *test, const ConditionContext *context,
                          Action action) {
    GPtrArray *found = g_ptr_array_new();
    EACH (Pattern, pattern, test->patterns)
        if (pattern->rule->action == action && conditions_hold(pattern->rule->conditions, context))
            g_ptr_array_add(found, pattern);
    return found;
}

static void add_environment(GString *out, const ExplainedTest *test,
                            const ConditionContext *context) {
    const Mode *mode = rules_mode(test->rules, context->mode, NULL);
    const Mode *kind =
        context->to_static ? mode_find(TO_STATIC_MODES, context->to_static, NULL) : NULL;
    g_autoptr(GPtrArray) patterns = holding(test, context, ACTION_ENV);
    for (guint i = 0; i < patterns->len; i++) {
        const Pattern *pattern = patterns->pdata[i];
        for (char **assignment = array_vector(pattern->rule->arguments); *assignment;
             assignment++) {
            bool beaten = sets_variable((const char *const *)assignment + 1, *assignment) ||
                          sets_variable(mode->variables, *assignment) ||
                          (kind && sets_variable(kind->variables, *assignment));
            for (guint later = i + 1; later < patterns->len; later++) {
                GPtrArray *others = ((Pattern *)patterns->pdata[later])->rule->arguments;
                beaten |= sets_variable((const char *const *)array_vector(others), *assignment);
            }
            if (!beaten)
                add_row(out, "env", *assignment, pattern);
        }
    }
}

static char *describe_column(const ExplainedTest *test, const ConditionContext *column) {
    Policy state = policy_decide(test->patterns, column, test->name);
    /* A suffixed file's process runs in mode default, whichever column a case is shown in. */
    ConditionContext context = *column;
    if (state.by[ACTION_SUFFIXED]) {
        context.mode = "default";
        context.to_static = NULL;
    }
    Policy file = policy_decide(test->patterns, &context, NULL);
    Policy process = policy_decide(test->patterns, &context, test->name);
    GString *out = g_string_new(NULL);
    add_decision(out, "state",
                 state.by[ACTION_DISABLE] ? state.by[ACTION_DISABLE] : state.by[ACTION_XFAIL],
                 "runs");
    add_decision(out, "bucket",
                 process.by[ACTION_SERIAL] ? process.by[ACTION_SERIAL]
                                           : process.by[ACTION_PARALLEL],
                 "parallel");
    add_decision(out, "timeout", state.by[ACTION_TIMEOUT], "the run's --timeout");
    add_decision(out, "isolate", state.by[ACTION_ISOLATE], NULL);
    add_decision(out, "values", state.by[ACTION_VALUES], NULL);
    static const Action plain[] = {ACTION_SUFFIXED, ACTION_MODES,  ACTION_STATIC, ACTION_LOADER,
                                   ACTION_RESOURCE, ACTION_CWD,    ACTION_START,  ACTION_SCRIPT,
                                   ACTION_NOTEBOOK, ACTION_COMMAND};
    for (size_t i = 0; i < G_N_ELEMENTS(plain); i++)
        add_decision(out, ACTION_NAMES[plain[i]], file.by[plain[i]], NULL);
    add_environment(out, test, &context);
    static const Action adding[] = {ACTION_PATH, ACTION_PRELOAD, ACTION_AFTER};
    for (size_t i = 0; i < G_N_ELEMENTS(adding); i++) {
        g_autoptr(GPtrArray) patterns = holding(test, &context, adding[i]);
        EACH (Pattern, pattern, patterns)
            add_decision(out, ACTION_NAMES[adding[i]], pattern, NULL);
    }
    EACH (Pattern, pattern, test->patterns) {
        if (test->name || !pattern->case_glob ||
            !conditions_hold(pattern->rule->conditions, column))
            continue;
        g_autofree char *effect = rule_effect(pattern->rule);
        g_autofree char *value = g_strdup_printf("::%s %s", pattern->case_glob, effect);
        add_row(out, "cases", value, pattern);
    }
    return g_string_free(out, FALSE);
}

static void add_once(GPtrArray *values, const char *const *more) {
    for (; *more; more++)
        array_add_once(values, *more);
}

/* Adds the values that the file's rules single out. Returns whether any has the key. */
static bool add_named(GPtrArray *values, const ExplainedTest *test, ConditionKey key) {
    bool mentioned = false;
    EACH (Pattern, pattern, test->patterns) {
        EACH (Condition, condition, pattern->rule->conditions) {
            mentioned |= condition->key == key;
            if (condition->key == key && condition->comparison == IS)
                add_once(values, (const char *const *)condition->values);
        }
    }
    return mentioned;
}

static GPtrArray *choose_modes(const ExplainedTest *test, const ConditionContext *context) {
    Policy policy = policy_decide(test->patterns, context, NULL);
    const Rule *own = policy.by[ACTION_SUFFIXED] ? NULL : policy_rule(&policy, ACTION_MODES);
    const char *const *asked = test->filter->modes;
    GPtrArray *modes = g_ptr_array_new();
    if (own) {
        EACH (char, mode, own->arguments)
            if (!asked || g_strv_contains(asked, mode))
                array_add_once(modes, mode);
    } else if (asked) {
        add_once(modes, asked);
    } else {
        static const char *const suffixed[] = {"legacy", "pt", "pir", "default", NULL};
        add_once(modes, policy.by[ACTION_SUFFIXED] ? suffixed : DEFAULT_MODES);
        add_named(modes, test, KEY_MODE);
    }
    return modes;
}

static void describe_paddle(const ExplainedTest *test, ConditionContext context, bool name_paddle,
                            Groups *columns) {
    g_autoptr(GPtrArray) modes = choose_modes(test, &context);
    g_autoptr(GPtrArray) kinds = g_ptr_array_new();
    g_ptr_array_add(kinds, "none");
    if (add_named(kinds, test, KEY_TO_STATIC))
        add_once(kinds, TO_STATIC_NAMES);
    EACH (char, mode, modes) {
        EACH (char, kind, kinds) {
            context.mode = mode;
            context.to_static = g_str_equal(kind, "none") ? NULL : kind;
            g_autofree char *answer = describe_column(test, &context);
            Column column =
                column_make(name_paddle ? context.label : NULL, mode, context.to_static);
            groups_add(columns, column_name(column), answer);
        }
    }
    if (!modes->len) {
        Policy policy = policy_decide(test->patterns, &context, NULL);
        g_autoptr(GString) answer = g_string_new(NULL);
        add_decision(answer, "modes", policy.by[ACTION_MODES], NULL);
        groups_add(columns, "in none of the chosen modes", answer->str);
    }
}

char *explain_test(const Rules *rules, const char *path, const char *name,
                   const ExplainFilter *filter) {
    g_autoptr(GPtrArray) patterns = rules_for_file(rules, path);
    ExplainedTest test = {rules, patterns, name, filter};
    g_autoptr(GPtrArray) paddles = g_ptr_array_new();
    add_once(paddles, filter->paddles ? filter->paddles : (const char *[]){"2.6.2", "3.3.1", NULL});
    bool name_paddle = filter->paddles || add_named(paddles, &test, KEY_PADDLE);
    bool is_python =
        g_regex_match_simple("\\.(py|ipynb)$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    EACH (Pattern, pattern, patterns)
        is_python |= pattern->rule->action == ACTION_COMMAND;
    if (!name_paddle || !is_python)
        g_ptr_array_set_size(paddles, 1);

    g_auto(Groups) platforms = {array_of_strings(), array_of_strings()};
    for (const char *const *platform = filter->platforms ? filter->platforms : PLATFORM_NAMES;
         *platform; platform++) {
        g_auto(Groups) columns = {array_of_strings(), array_of_strings()};
        EACH (char, paddle, paddles) {
            const char *label = is_python ? paddle : NULL;
            describe_paddle(&test, (ConditionContext){"default", NULL, *platform, label, label},
                            name_paddle, &columns);
        }
        g_autoptr(GString) answer = g_string_new(NULL);
        groups_print(&columns, "    ", answer);
        groups_add(&platforms, *platform, answer->str);
    }
    GString *out = g_string_new(NULL);
    g_string_printf(out, "%s%s%s\n", path, name ? "::" : "", name ? name : "");
    groups_print(&platforms, "  on ", out);
    return g_string_free(out, FALSE);
}
