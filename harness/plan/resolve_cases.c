#include "plan/resolve_cases.h"

#include "base/array.h"
#include "plan/marks.h"
#include "plan/selection.h"

PlannedCell *planned_cell_ref(const PlannedCell *cell) {
    return g_rc_box_acquire((PlannedCell *)cell);
}

static void planned_cell_clear(void *pointer) {
    PlannedCell *cell = pointer;
    g_free(cell->name);
    g_free(cell->plain);
    g_free(cell->fault);
    g_clear_pointer(&cell->expected.xfails, g_array_unref);
}

void planned_cell_unref(PlannedCell *cell) {
    g_rc_box_release_full(cell, planned_cell_clear);
}

static void set_expectations(PlannedCell *cell, const Plan *plan, const Policy *policy,
                             const GArray *rule_xfails, Marks *marks) {
    Expectations *expected = &cell->expected;
    const Pattern *disable = policy->by[ACTION_DISABLE];
    expected->disable = marks->other_modes.source ? marks->other_modes
                        : disable                 ? policy_expectation(disable)
                                                  : marks->disable;
    cell->run_disabled =
        expected->disable.source && !marks->other_modes.source && plan->settings.run_disabled;
    /* Rules and decorators add up. */
    expected->xfails = g_steal_pointer(&marks->xfails);
    if (rule_xfails && !expected->xfails)
        expected->xfails = g_array_new(FALSE, FALSE, sizeof(Expectation));
    if (rule_xfails)
        g_array_append_vals(expected->xfails, rule_xfails->data, rule_xfails->len);
}

/* `patterns` are those that match the case. */
static PlannedCell *resolve(const ProcessSpec *spec, const CollectedCase *collected,
                            const GPtrArray *patterns, Column column, const GError *fault) {
    const Plan *plan = spec->plan;
    PlannedCell *cell = g_rc_box_new0(PlannedCell);
    cell->name = g_strdup(collected->name);
    cell->plain = spec->task.file->kind == CASES_CMOCKA ? g_strdup(collected->plain) : NULL;
    cell->occurrence = collected->occurrence;
    cell->group = g_intern_string(collected->group);
    cell->line = collected->line;
    cell->column = column;

    ConditionContext context = plan_condition_context(plan, spec->task.python, column);
    Policy policy = policy_decide(patterns, &context, collected->name);
    const Rule *timeout = policy_rule(&policy, ACTION_TIMEOUT);
    const Rule *isolate = policy_rule(&policy, ACTION_ISOLATE);
    cell->timeout = timeout ? timeout->seconds : plan->settings.timeout;
    cell->values = policy_rule(&policy, ACTION_VALUES);
    cell->isolation = isolate ? isolate->isolation : plan->isolation;
    /* A load leaves name counters and scopes behind, which change how the next one goes. */
    if (spec->task.file->kind == CASES_MODEL && !isolate && !plan->settings.isolation)
        cell->isolation = ISOLATE_CASE;
    g_autoptr(GArray) xfails = policy_xfails(patterns, &context);
    g_autoptr(GError) error = NULL;
    g_auto(Marks) marks = {0};
    if (!fault && marks_decide(collected, plan, &context, &marks, &error))
        set_expectations(cell, plan, &policy, xfails, &marks);
    else
        cell->fault = g_strdup((fault ? fault : error)->message);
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

static void resolve_in_columns(const ProcessSpec *spec, const CollectedCase *collected,
                               const GPtrArray *patterns, GPtrArray *cells) {
    g_autoptr(GError) fault = NULL;
    g_autoptr(GPtrArray) kinds = marks_to_static(collected, spec->plan, &fault);
    Column column =
        spec->policy.by[ACTION_SUFFIXED] ? column_of_suffix(spec, collected->plain) : spec->column;
    for (guint i = 0; i == 0 || array_at(kinds, i); i++) {
        const char *kind = array_at(kinds, i);
        column.to_static = kind ? kind : column.to_static;
        if (!selection_has_cell(spec->plan, &spec->task, collected, column))
            continue;
        PlannedCell *cell = resolve(spec, collected, patterns, column, fault);
        cell->process_to_static = kind;
        g_ptr_array_add(cells, cell);
    }
}

GPtrArray *resolve_cases(const ProcessSpec *spec, const GPtrArray *selected) {
    GPtrArray *cells = planned_cells_new();
    g_autoptr(GlobIndex) index = patterns_by_case(spec->task.file->patterns);
    EACH (CollectedCase, collected, selected) {
        g_autoptr(GPtrArray) patterns = glob_index_find(index, collected->name);
        resolve_in_columns(spec, collected, patterns, cells);
    }
    return cells;
}

static PlannedCell *resolve_row_in(const ProcessSpec *spec, const char *name,
                                   const GPtrArray *patterns, Column column) {
    return resolve(spec, &(CollectedCase){(char *)name, name, 1, ""}, patterns, column, NULL);
}

PlannedCell *resolve_row(const ProcessSpec *spec, const char *name) {
    g_autoptr(GPtrArray) patterns = g_ptr_array_new();
    EACH (Pattern, pattern, spec->task.file->patterns)
        if (pattern_matches_case(pattern, name))
            g_ptr_array_add(patterns, pattern);
    PlannedCell *row = resolve_row_in(spec, name, patterns, spec->column);
    row->expected.may_pass = true;
    return row;
}

/* The xfail patterns that match no case, and so can only be about rows. */
static GPtrArray *patterns_for_rows(const ProcessSpec *spec, const GPtrArray *collection) {
    GPtrArray *xfails = g_ptr_array_new();
    EACH (Pattern, pattern, spec->task.file->patterns)
        if (pattern->rule->action == ACTION_XFAIL && pattern->case_glob)
            g_ptr_array_add(xfails, pattern);
    if (!xfails->len)
        return xfails;
    g_autoptr(GlobIndex) index = patterns_by_case(xfails);
    g_autoptr(GHashTable) for_cases = g_hash_table_new(NULL, NULL);
    EACH (CollectedCase, collected, collection) {
        g_autoptr(GPtrArray) found = glob_index_find(index, collected->name);
        EACH (Pattern, pattern, found)
            g_hash_table_add(for_cases, pattern);
    }
    guint kept = 0;
    EACH (Pattern, pattern, xfails)
        if (!g_hash_table_contains(for_cases, pattern))
            xfails->pdata[kept++] = pattern;
    g_ptr_array_set_size(xfails, (int)kept);
    return xfails;
}

/* The interned classes, and "" for the file, of which some case is not among the cells. */
static GHashTable *find_partial_rows(const GPtrArray *collection, const GPtrArray *cells) {
    g_autoptr(GHashTable) selected = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (PlannedCell, cell, cells)
        g_hash_table_add(selected, cell->name);
    GHashTable *partial = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (CollectedCase, collected, collection) {
        if (!g_hash_table_contains(selected, collected->name)) {
            g_hash_table_add(partial, (char *)collected->group);
            g_hash_table_add(partial, "");
        }
    }
    return partial;
}

GPtrArray *resolve_failing_rows(const ProcessSpec *spec, const GPtrArray *collection,
                                const GPtrArray *cells) {
    g_autoptr(GPtrArray) xfails = patterns_for_rows(spec, collection);
    if (!xfails->len)
        return NULL;
    g_autoptr(GlobIndex) index = patterns_by_case(xfails);
    g_autoptr(GHashTable) partial = find_partial_rows(collection, cells);
    g_autoptr(GHashTable) seen = table_by_string(NULL);
    GPtrArray *rows = planned_cells_new();
    EACH (PlannedCell, cell, cells) {
        Column column = {spec->column.paddle, spec->column.mode, cell->process_to_static};
        for (const char *const *name = (const char *[]){"", cell->group, NULL}; *name; name++) {
            if (g_hash_table_contains(partial, *name) ||
                !g_hash_table_add(seen, g_strconcat(column_name(column), "\n", *name, NULL)))
                continue;
            g_autoptr(GPtrArray) patterns = glob_index_find(index, *name);
            g_autoptr(PlannedCell) row = resolve_row_in(spec, *name, patterns, column);
            if (row->expected.xfails)
                g_ptr_array_add(rows, g_steal_pointer(&row));
        }
    }
    return rows;
}

const Pattern *resolve_file_disable(const ProcessSpec *spec) {
    if (spec->plan->settings.run_disabled)
        return NULL;
    ConditionContext context = plan_condition_context(spec->plan, spec->task.python, spec->column);
    bool suffixed = spec->policy.by[ACTION_SUFFIXED];
    EACH (Pattern, pattern, spec->task.file->patterns) {
        const Rule *rule = pattern->rule;
        if (rule->action != ACTION_DISABLE || pattern->case_glob)
            continue;
        bool everywhere = true;
        EACH (Condition, condition, rule->conditions)
            if (condition->key == KEY_TO_STATIC || (suffixed && condition->key == KEY_MODE))
                everywhere = false;
        if (everywhere && conditions_hold(rule->conditions, &context))
            return pattern;
    }
    return NULL;
}
