#include "plan/resolve_cases.h"

#include "base/array.h"
#include "plan/marks.h"
#include "plan/selection.h"

PlannedCell *planned_cell_ref(PlannedCell *cell) {
    return g_rc_box_acquire(cell);
}

static void planned_cell_clear(void *pointer) {
    PlannedCell *cell = pointer;
    g_free(cell->name);
    g_free(cell->plain);
    g_free(cell->reason);
}

void planned_cell_unref(PlannedCell *cell) {
    g_rc_box_release_full(cell, planned_cell_clear);
}

static Mark mark_of_rule(const Pattern *pattern) {
    if (!pattern)
        return (Mark){0};
    return (Mark){policy_source(pattern), pattern->rule->reason, pattern->rule->excuses};
}

static void give_reason(PlannedCell *cell, Mark mark, const char *otherwise) {
    cell->rule = mark.where;
    cell->reason = g_strdup_printf("%s (%s)", *mark.reason ? mark.reason : otherwise, mark.where);
}

static void apply(PlannedCell *cell, const Plan *plan, const Policy *policy, Marks marks) {
    const Rule *timeout = policy_rule(policy, ACTION_TIMEOUT);
    const Rule *isolate = policy_rule(policy, ACTION_ISOLATE);
    cell->timeout = timeout ? timeout->seconds : plan->selection->timeout;
    cell->isolation = isolate ? isolate->isolation : plan->isolation;
    Mark disable =
        policy->by[ACTION_DISABLE] ? mark_of_rule(policy->by[ACTION_DISABLE]) : marks.disable;
    Mark xfail = policy->by[ACTION_XFAIL] ? mark_of_rule(policy->by[ACTION_XFAIL]) : marks.xfail;
    if (marks.other_modes.where || (disable.where && !plan->selection->run_disabled)) {
        cell->settled = true;
        cell->verdict = VERDICT_DISABLED;
        give_reason(cell, marks.other_modes.where ? marks.other_modes : disable, "disabled");
    } else if (disable.where) {
        cell->on_trial = true;
        give_reason(cell, disable, "disabled");
    } else if (xfail.where) {
        cell->excuses = xfail.excuses | marks.xfail.excuses;
        give_reason(cell, xfail, "expected to fail");
    }
}

static PlannedCell *place(const ProcessSpec *spec, const CollectedCase *collected, Column column,
                          const GError *fault) {
    PlannedCell *cell = g_rc_box_new0(PlannedCell);
    cell->name = g_strdup(collected->name);
    cell->plain = spec->task.file->program ? g_strdup(collected->plain) : NULL;
    cell->occurrence = collected->occurrence;
    cell->group = g_intern_string(collected->group);
    cell->line = collected->line;
    cell->column = column;

    ConditionContext context = plan_condition_context(spec->plan, spec->task.python, column);
    Policy policy = policy_decide(spec->task.file->patterns, &context, collected->name);
    g_autoptr(GError) error = NULL;
    Marks marks;
    if (!fault && marks_decide(collected, spec->plan->rules, &context, &marks, &error)) {
        apply(cell, spec->plan, &policy, marks);
    } else {
        cell->settled = true;
        cell->verdict = VERDICT_ERROR;
        cell->reason = g_strdup((fault ? fault : error)->message);
    }
    return cell;
}

/* Paddle's Dy2StTestBase names its methods NAME__TOSTATIC_IR, and each forces its own mode. */
static Column column_of_suffix(const ProcessSpec *spec, const char *name) {
    static const struct {
        const char *suffix, *mode;
    } irs[] = {{"legacy_ir", "legacy"}, {"pt", "pt"}, {"pir", "pir"}};
    for (const Mode *kind = TO_STATIC_MODES; kind->name; kind++) {
        for (size_t i = 0; i < G_N_ELEMENTS(irs); i++) {
            g_autofree char *suffix = g_strconcat("__", kind->name, "_", irs[i].suffix, NULL);
            if (g_str_has_suffix(name, suffix))
                return column_make(spec->column.paddle, irs[i].mode, kind->name);
        }
    }
    return spec->column;
}

static void place_in_columns(const ProcessSpec *spec, const CollectedCase *collected,
                             GPtrArray *cases) {
    g_autoptr(GError) fault = NULL;
    g_autoptr(GPtrArray) kinds = marks_to_static(collected, &fault);
    Column column =
        spec->policy.by[ACTION_SUFFIXED] ? column_of_suffix(spec, collected->plain) : spec->column;
    for (guint i = 0; i == 0 || array_at(kinds, i); i++) {
        const char *kind = array_at(kinds, i);
        column.to_static = kind ? kind : column.to_static;
        if (!selection_has_cell(spec->plan, &spec->task, collected, column))
            continue;
        PlannedCell *cell = place(spec, collected, column, fault);
        cell->process_to_static = kind;
        g_ptr_array_add(cases, cell);
    }
}

GPtrArray *resolve_cases(const ProcessSpec *spec, const GPtrArray *selected) {
    GPtrArray *cases = planned_cells_new();
    EACH (CollectedCase, collected, selected)
        place_in_columns(spec, collected, cases);
    return cases;
}

PlannedCell *resolve_row(const ProcessSpec *spec, const char *name) {
    return place(spec, &(CollectedCase){(char *)name, name, 1, ""}, spec->column, NULL);
}

const Pattern *resolve_file_disable(const ProcessSpec *spec) {
    if (spec->plan->selection->run_disabled)
        return NULL;
    ConditionContext context = plan_condition_context(spec->plan, spec->task.python, spec->column);
    bool suffixed = spec->policy.by[ACTION_SUFFIXED];
    EACH (Pattern, pattern, spec->task.file->patterns) {
        const Rule *rule = pattern->rule;
        bool everywhere = rule->action == ACTION_DISABLE && !pattern->case_glob;
        EACH (Condition, condition, everywhere ? rule->conditions : NULL)
            if (condition->key == KEY_TO_STATIC || (suffixed && condition->key == KEY_MODE))
                everywhere = false;
        if (everywhere && conditions_hold(rule->conditions, &context))
            return pattern;
    }
    return NULL;
}
