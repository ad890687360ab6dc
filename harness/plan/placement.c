#include "plan/placement.h"

#include "base/list.h"
#include "plan/marks.h"
#include "plan/selection.h"

Case *case_ref(Case *one) {
    return g_rc_box_acquire(one);
}

static void case_clear(void *pointer) {
    Case *one = pointer;
    g_free(one->name);
    g_free(one->plain);
    g_free(one->reason);
}

void case_unref(Case *one) {
    g_rc_box_release_full(one, case_clear);
}

static Mark mark_of_rule(const Pattern *pattern) {
    if (!pattern)
        return (Mark){0};
    return (Mark){policy_source(pattern), pattern->rule->reason, pattern->rule->excuses};
}

static void give_reason(Case *one, Mark mark, const char *otherwise) {
    one->rule = mark.where;
    one->reason = g_strdup_printf("%s (%s)", *mark.reason ? mark.reason : otherwise, mark.where);
}

static void apply(Case *one, const Plan *plan, const Policy *policy, Marks marks) {
    const Rule *timeout = policy_rule(policy, ACTION_TIMEOUT);
    const Rule *isolate = policy_rule(policy, ACTION_ISOLATE);
    one->timeout = timeout ? timeout->seconds : plan->choices->timeout;
    one->isolation = isolate ? isolate->isolation : plan->isolation;
    Mark disable =
        policy->by[ACTION_DISABLE] ? mark_of_rule(policy->by[ACTION_DISABLE]) : marks.disable;
    Mark xfail = policy->by[ACTION_XFAIL] ? mark_of_rule(policy->by[ACTION_XFAIL]) : marks.xfail;
    if (marks.other_modes.where || (disable.where && !plan->choices->run_disabled)) {
        one->settled = true;
        one->verdict = VERDICT_DISABLED;
        give_reason(one, marks.other_modes.where ? marks.other_modes : disable, "disabled");
    } else if (disable.where) {
        one->on_trial = true;
        give_reason(one, disable, "disabled");
    } else if (xfail.where) {
        one->excuses = xfail.excuses | marks.xfail.excuses;
        give_reason(one, xfail, "expected to fail");
    }
}

static Case *place(const Setup *setup, const Listed *listed, Column column, const GError *fault) {
    Case *one = g_rc_box_new0(Case);
    one->name = g_strdup(listed->name);
    one->plain = setup->task.file->program ? g_strdup(listed->plain) : NULL;
    one->occurrence = listed->occurrence;
    one->group = g_intern_string(listed->group);
    one->line = listed->line;
    one->column = column;

    Facts facts = plan_facts(setup->plan, setup->task.python, column);
    Policy policy = policy_decide(setup->task.file->patterns, &facts, listed->name);
    g_autoptr(GError) error = NULL;
    Marks marks;
    if (!fault && marks_decide(listed, setup->plan->rules, &facts, &marks, &error)) {
        apply(one, setup->plan, &policy, marks);
    } else {
        one->settled = true;
        one->verdict = VERDICT_ERROR;
        one->reason = g_strdup((fault ? fault : error)->message);
    }
    return one;
}

/* Paddle's Dy2StTestBase names its methods NAME__TOSTATIC_IR, and each forces its own mode. */
static Column column_of_suffix(const Setup *setup, const char *name) {
    static const struct {
        const char *suffix, *mode;
    } irs[] = {{"legacy_ir", "legacy"}, {"pt", "pt"}, {"pir", "pir"}};
    for (const Mode *kind = TO_STATIC_MODES; kind->name; kind++) {
        for (size_t i = 0; i < G_N_ELEMENTS(irs); i++) {
            g_autofree char *suffix = g_strconcat("__", kind->name, "_", irs[i].suffix, NULL);
            if (g_str_has_suffix(name, suffix))
                return column_make(setup->column.paddle, irs[i].mode, kind->name);
        }
    }
    return setup->column;
}

static void place_in_columns(const Setup *setup, const Listed *listed, GPtrArray *cases) {
    g_autoptr(GError) fault = NULL;
    g_autoptr(GPtrArray) kinds = marks_to_static(listed, &fault);
    Column column =
        setup->policy.by[ACTION_SUFFIXED] ? column_of_suffix(setup, listed->plain) : setup->column;
    for (guint i = 0; i == 0 || list_at(kinds, i); i++) {
        const char *kind = list_at(kinds, i);
        column.to_static = kind ? kind : column.to_static;
        if (!selection_has_cell(setup->plan, &setup->task, listed, column))
            continue;
        Case *one = place(setup, listed, column, fault);
        one->process_to_static = kind;
        g_ptr_array_add(cases, one);
    }
}

GPtrArray *placement_cases(const Setup *setup, const GPtrArray *selected) {
    GPtrArray *cases = case_list();
    EACH (Listed, listed, selected)
        place_in_columns(setup, listed, cases);
    return cases;
}

Case *placement_row(const Setup *setup, const char *name) {
    return place(setup, &(Listed){(char *)name, name, 1, ""}, setup->column, NULL);
}

const Pattern *placement_disables_file(const Setup *setup) {
    if (setup->plan->choices->run_disabled)
        return NULL;
    Facts facts = plan_facts(setup->plan, setup->task.python, setup->column);
    bool suffixed = setup->policy.by[ACTION_SUFFIXED];
    EACH (Pattern, pattern, setup->task.file->patterns) {
        const Rule *rule = pattern->rule;
        bool everywhere = rule->action == ACTION_DISABLE && !pattern->case_glob;
        EACH (Condition, condition, everywhere ? rule->conditions : NULL)
            if (condition->key == KEY_TO_STATIC || (suffixed && condition->key == KEY_MODE))
                everywhere = false;
        if (everywhere && conditions_hold(rule->conditions, &facts))
            return pattern;
    }
    return NULL;
}
