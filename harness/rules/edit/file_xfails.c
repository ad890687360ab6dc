#include "rules/edit/file_xfails.h"

#include "base/array.h"
#include "base/glob.h"
#include "rules/edit/xfail_line.h"
#include "rules/edit/xfail_needs.h"
#include "rules/policy.h"
#include "rules/scope.h"

FileXfails *file_xfails_new(const Rules *rules, const FileResults *results) {
    FileXfails *file =
        NEW(FileXfails, results, rules_for_file(rules, results->path), g_ptr_array_new());
    file->by_case = patterns_by_case(file->patterns);
    ConditionContext context =
        file_results_context(results, g_array_index(results->columns, Column, 0));
    Policy policy = policy_decide(file->patterns, &context, NULL);
    if (policy.by[ACTION_MODES] && !policy.by[ACTION_SUFFIXED])
        g_ptr_array_extend(file->usual_modes, policy_rule(&policy, ACTION_MODES)->arguments, NULL,
                           NULL);
    else
        array_add_all(file->usual_modes, DEFAULT_MODES);
    return file;
}

void file_xfails_free(FileXfails *file) {
    g_ptr_array_unref(file->patterns);
    g_ptr_array_unref(file->usual_modes);
    glob_index_free(file->by_case);
    g_free(file);
}

static GPtrArray *patterns_holding(const FileXfails *file, const Cell *cell) {
    ConditionContext context = file_results_context(file->results, cell->column);
    g_autoptr(GPtrArray) matching = glob_index_find(file->by_case, cell->name);
    GPtrArray *holding = g_ptr_array_new();
    EACH (Pattern, pattern, matching)
        if (conditions_hold(pattern->rule->conditions, &context))
            g_ptr_array_add(holding, pattern);
    return holding;
}

GPtrArray *file_xfails_holding(const FileXfails *file, const Cell *cell) {
    g_autoptr(GPtrArray) holding = patterns_holding(file, cell);
    g_autoptr(GPtrArray) xfails = g_ptr_array_new();
    EACH (Pattern, pattern, holding) {
        if (pattern->rule->action == ACTION_DISABLE)
            return NULL;
        if (pattern->rule->action == ACTION_XFAIL)
            g_ptr_array_add(xfails, pattern);
    }
    return g_steal_pointer(&xfails);
}

static bool names_one_path(const Pattern *pattern) {
    g_autofree char *literal = glob_literal(pattern->file_glob);
    return literal && strchr(literal, '/');
}

GPtrArray *file_xfails_untried_ends(const FileXfails *file, const Rule *rule) {
    GPtrArray *limits = array_of_strings();
    if (!rule_is_from_update(rule))
        return limits;
    g_autoptr(GPtrArray) ran = g_ptr_array_new();
    EACH (char, label, file->results->seen[KEY_PADDLE]) {
        const char *version = file_results_context(file->results, (Column){label}).version;
        if (version_is_release(version) && scope_allows(rule, KEY_PADDLE, version))
            g_ptr_array_add(ran, (char *)version);
    }
    if (!ran->len)
        return limits;
    g_ptr_array_sort(ran, array_compare_versions);
    const char *oldest = ran->pdata[0];
    const char *newest = ran->pdata[ran->len - 1];
    EACH (Condition, bound, rule->conditions) {
        if (bound->comparison == IS_AT_LEAST && strverscmp(bound->values[0], oldest) < 0)
            g_ptr_array_add(limits, g_strconcat("paddle<", oldest, NULL));
        if (bound->comparison == IS_AT_MOST && strverscmp(bound->values[0], newest) > 0)
            g_ptr_array_add(limits, g_strconcat("paddle>", newest, NULL));
    }
    return limits;
}

bool file_xfails_is_replaceable(const FileXfails *file, const Pattern *pattern) {
    const Rule *rule = pattern->rule;
    g_autoptr(GPtrArray) untried = file_xfails_untried_ends(file, rule);
    return !untried->len && rule_is_from_update(rule) && !rule->until && !pattern->entry &&
           names_one_path(pattern) && !scope_mentions(rule, KEY_PLATFORM) &&
           (!scope_mentions(rule, KEY_PADDLE) || file->results->seen[KEY_PADDLE]->len > 1);
}

/* Such as the rule of a case that is gone. */
static void find_idle(const FileXfails *file, GHashTable *outdated) {
    const FileResults *results = file->results;
    g_autoptr(GHashTable) in_use = g_hash_table_new(NULL, NULL);
    g_autofree bool *ran = g_new0(bool, results->columns->len);
    g_autofree bool *has_own_row = g_new0(bool, results->columns->len);
    EACH (Cell, cell, results->cells) {
        g_autoptr(GPtrArray) holding = patterns_holding(file, cell);
        EACH (Pattern, pattern, holding)
            g_hash_table_add(in_use, pattern);
        guint column = column_index(results->columns, cell->column);
        ran[column] |= !verdict_was_kept_out(cell->outcome.verdict);
        has_own_row[column] |= !*cell->name && !verdict_was_kept_out(cell->outcome.verdict);
    }
    EACH (Pattern, pattern, file->patterns) {
        if (pattern->rule->action != ACTION_XFAIL || g_hash_table_contains(in_use, pattern) ||
            !names_one_path(pattern))
            continue;
        bool had_chance = false;
        bool may_be_hidden = false; /* by the failure of the whole file */
        for (guint i = 0; i < results->columns->len; i++) {
            ConditionContext context =
                file_results_context(results, g_array_index(results->columns, Column, i));
            bool holds = conditions_hold(pattern->rule->conditions, &context);
            had_chance |= holds && ran[i];
            may_be_hidden |= holds && has_own_row[i];
        }
        if (had_chance && !may_be_hidden)
            g_hash_table_add(outdated, pattern);
    }
}

/* A rule with a match may be one of several alternatives. One without must do the whole job. */
static bool is_of_use(const Pattern *pattern, const GPtrArray *failures) {
    guint covered = 0;
    EACH (Failure, failure, failures)
        covered += pattern_covers(pattern, failure);
    return pattern->rule->match ? covered > 0 : covered == failures->len;
}

/* Whether this run has seen all that the pattern is about, and so can write it again. */
static bool can_rewrite(const FileXfails *file, const Pattern *pattern) {
    g_autofree char *one_case = pattern->case_glob ? glob_literal(pattern->case_glob) : NULL;
    return rule_is_from_update(pattern->rule) && !pattern->entry &&
           (file->results->whole || one_case);
}

/* Returns whether the cell needs other rules than it has. */
static bool check_cell(const FileXfails *file, const Cell *cell, GHashTable *outdated,
                       GPtrArray *in_use) {
    g_autoptr(GPtrArray) holding = file_xfails_holding(file, cell);
    g_autoptr(GPtrArray) failures = holding ? cell_failures(cell) : NULL;
    bool uncovered = !patterns_cover_all(holding, failures);
    bool changed = uncovered;
    EACH (Pattern, pattern, holding) {
        bool is_wrong =
            failures ? !is_of_use(pattern, failures) && (uncovered || can_rewrite(file, pattern))
                     : cell_refutes_xfail(cell);
        bool lacks_cause = failures && ((Failure *)failures->pdata[0])->cause &&
                           !pattern->rule->match && can_rewrite(file, pattern);
        if (is_wrong || lacks_cause)
            g_hash_table_add(outdated, pattern);
        else if (failures)
            g_ptr_array_add(in_use, pattern);
        changed |= is_wrong || lacks_cause;
    }
    return changed;
}

void file_xfails_find_outdated(const FileXfails *file, GHashTable *outdated) {
    g_autoptr(GPtrArray) in_use = g_ptr_array_new();
    bool changed = false;
    EACH (Cell, cell, file->results->cells)
        changed |= check_cell(file, cell, outdated, in_use);
    if (!file->results->whole)
        return;
    find_idle(file, outdated);
    /* Old and new failures of a file may fit fewer rules together. */
    EACH (Pattern, pattern, in_use)
        if (changed && file_xfails_is_replaceable(file, pattern))
            g_hash_table_add(outdated, pattern);
}
