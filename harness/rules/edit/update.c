#include "rules/edit/update.h"

#include "base/array.h"
#include "base/glob.h"
#include "rules/edit/xfail_line.h"
#include "rules/edit/xfail_needs.h"
#include "rules/policy.h"
#include "rules/scope.h"

typedef struct {
    const Rules *rules;
    const TestIndex *tests;
    const Results *results;
    const char *target;
    Edits *edits;
    RuleCounts *counts;
    GTree *grids;        /* by path */
    GHashTable *dropped; /* the set of Pattern that go */
    GError **error;
} Update;

/* Cells that can share rules. */
typedef struct {
    unsigned excuses;
    const Rule *origin; /* the dropped rule whose place the new ones take, or NULL */
    GHashTable *cells;
} Batch;

/* The xfail patterns that hold for the cell, in order; NULL if the cell is disabled. */
static GPtrArray *expecting(const GPtrArray *patterns, const Results *results, const Cell *cell) {
    ConditionContext context = findings_facts(results, cell->column);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    EACH (Pattern, pattern, patterns) {
        Action action = pattern->rule->action;
        if ((action != ACTION_XFAIL && action != ACTION_DISABLE) ||
            !pattern_matches_case(pattern, cell->name) ||
            !conditions_hold(pattern->rule->conditions, &context))
            continue;
        if (action == ACTION_DISABLE)
            return NULL;
        g_ptr_array_add(found, pattern);
    }
    return g_steal_pointer(&found);
}

static bool excuses(const Pattern *pattern, unsigned need) {
    return pattern && (pattern->rule->excuses & need) == need;
}

static const Pattern *last_of(const GPtrArray *patterns) {
    return patterns && patterns->len ? patterns->pdata[patterns->len - 1] : NULL;
}

static GPtrArray *usual_modes(const Update *update, const Grid *grid) {
    g_autoptr(GPtrArray) patterns = rules_for_file(update->rules, grid->path);
    ConditionContext context =
        findings_facts(update->results, ((Cell *)grid->cells->pdata[0])->column);
    Policy policy = policy_decide(patterns, &context, NULL);
    if (policy.by[ACTION_MODES] && !policy.by[ACTION_SUFFIXED])
        return g_ptr_array_ref(policy_rule(&policy, ACTION_MODES)->arguments);
    GPtrArray *modes = g_ptr_array_new();
    g_ptr_array_add(modes, "legacy");
    g_ptr_array_add(modes, "pir");
    return modes;
}

static void gather_grids(Update *update) {
    EACH (Cell, cell, update->results->cells) {
        Grid *grid = g_tree_lookup(update->grids, cell->file);
        if (!grid) {
            grid = grid_new(cell->file, findings_platform(update->results));
            g_tree_insert(update->grids, (char *)cell->file, grid);
        }
        grid_add(grid, cell);
    }
    /* A run keeps the time of a file only if it ran all of it. */
    for (guint i = 0; i < update->results->times->len; i++) {
        Grid *grid =
            g_tree_lookup(update->grids, g_array_index(update->results->times, FileTime, i).file);
        if (grid)
            grid->whole = true;
    }
}

/* Whether the rule came from an update and holds nothing that this run cannot tell again. */
static bool is_replaceable(const Grid *grid, const Pattern *pattern) {
    const Rule *rule = pattern->rule;
    g_autofree char *literal = glob_literal(pattern->file_glob);
    return g_str_has_prefix(rule->reason, SEEN_MARK) && !rule->until && !pattern->entry &&
           literal && strchr(literal, '/') && !scope_mentions(rule, KEY_PLATFORM) &&
           (!scope_mentions(rule, KEY_PADDLE) || grid->seen[KEY_PADDLE]->len > 1);
}

/* Such as the rule of a case that is gone, or of a tearDownClass that has no row now. */
static bool is_idle(const Update *update, const Grid *grid, const Pattern *pattern) {
    g_autofree char *literal = glob_literal(pattern->file_glob);
    if (pattern->rule->action != ACTION_XFAIL || !grid->whole || !literal || !strchr(literal, '/'))
        return false;
    bool had_chance = false;
    EACH (Cell, cell, grid->cells) {
        ConditionContext context = findings_facts(update->results, cell->column);
        if (!conditions_hold(pattern->rule->conditions, &context))
            continue;
        bool ran = !verdict_was_kept_out(cell->outcome.verdict);
        if (pattern_matches_case(pattern, cell->name) || (!*cell->name && ran))
            return false;
        had_chance |= ran;
    }
    return had_chance;
}

static int drop_wrong_rules(void *path, void *value, void *data) {
    Update *update = data;
    const Grid *grid = value;
    g_autoptr(GPtrArray) patterns = rules_for_file(update->rules, path);
    g_autoptr(GPtrArray) in_use = g_ptr_array_new();
    bool changed = false;
    EACH (Cell, cell, grid->cells) {
        g_autoptr(GPtrArray) holding = expecting(patterns, update->results, cell);
        unsigned need = holding ? findings_need(cell) : 0;
        bool unexcused = need && !excuses(last_of(holding), need);
        changed |= unexcused;
        EACH (Pattern, pattern, holding) {
            if (findings_passed(cell) || (unexcused && !excuses(pattern, need))) {
                g_hash_table_add(update->dropped, pattern);
                changed = true;
            } else if (need) {
                g_ptr_array_add(in_use, pattern);
            }
        }
    }
    EACH (Pattern, pattern, patterns)
        if (is_idle(update, grid, pattern))
            g_hash_table_add(update->dropped, pattern);
    /* Old and new failures of a file may fit fewer rules together. */
    EACH (Pattern, pattern, changed && grid->whole ? in_use : NULL)
        if (is_replaceable(grid, pattern))
            g_hash_table_add(update->dropped, pattern);
    return FALSE;
}

/* Takes the line. */
static void add_rule(Update *update, const Rule *origin, char *line) {
    if (origin)
        edits_insert(update->edits, origin, line);
    else
        edits_append(update->edits, update->target, line);
    update->counts->added++;
    g_free(line);
}

static bool ran_with(const Update *update, const Grid *grid, ConditionKey key, const char *value) {
    Condition condition = {key, IS, (char *[]){(char *)value, NULL}};
    EACH (Cell, cell, grid->cells) {
        ConditionContext context = findings_facts(update->results, cell->column);
        if (condition_holds(&condition, &context))
            return true;
    }
    return false;
}

/* The values that the rule names, or the usual modes that it allows, which the run did not try. */
static char *untried_values(const Update *update, const Grid *grid, const Rule *rule,
                            ConditionKey key) {
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    EACH (Condition, condition, rule->conditions)
        for (char **value = condition->values;
             condition->key == key && condition->comparison == IS && *value; value++)
            g_ptr_array_add(named, *value);
    g_autoptr(GPtrArray) usual = key == KEY_MODE && !named->len ? usual_modes(update, grid) : NULL;
    g_autoptr(GPtrArray) untried = g_ptr_array_new();
    EACH (char, value, usual ? usual : named)
        if (scope_allows(rule, key, value) && !ran_with(update, grid, key, value))
            g_ptr_array_add(untried, value);
    return untried->len ? array_join(untried, ",") : NULL;
}

/* Keeps what a dropped pattern says of the files and columns that did not run. */
static bool keep_untried(Update *update, const Pattern *pattern, const char *path) {
    const Grid *grid = g_tree_lookup(update->grids, path);
    g_autofree char *one_case = pattern->case_glob ? glob_literal(pattern->case_glob) : NULL;
    if (!grid)
        add_rule(update, pattern->rule, xfail_line_copy(pattern, path, KEY_MODE, NULL));
    else if (!grid->whole && !one_case)
        return fail(update->error,
                    "%s: this rule is too wide now, but only part of %s ran; run all of it, then "
                    "update again",
                    location_name(pattern->where), path);
    for (ConditionKey key = 0; grid && key < (int)KEY_COUNT; key++) {
        g_autofree char *values = untried_values(update, grid, pattern->rule, key);
        if (values)
            add_rule(update, pattern->rule, xfail_line_copy(pattern, path, key, values));
    }
    return true;
}

static bool remove_dropped(Update *update, const Pattern *pattern) {
    EACH (Rule, rule, pattern->entry ? update->rules->rules : NULL)
        if (rule != pattern->rule && rule->list == pattern->rule->list)
            return fail(update->error,
                        "%s: this entry must go, but %s reads the list too; give the xfail rule a "
                        "list of its own",
                        location_name(pattern->where), location_name(rule->where));
    edits_remove(update->edits, pattern);
    update->counts->removed++;
    g_autoptr(GPtrArray) files = test_index_find(update->tests, pattern->file_glob);
    EACH (char, path, files)
        if (!keep_untried(update, pattern, path))
            return false;
    return true;
}

static void batch_free(void *batch) {
    g_hash_table_unref(((Batch *)batch)->cells);
    g_free(batch);
}

static void add_to_batch(GPtrArray *batches, unsigned need, const Rule *origin, Cell *cell) {
    EACH (Batch, batch, batches) {
        if (batch->excuses == need && batch->origin == origin) {
            g_hash_table_add(batch->cells, cell);
            return;
        }
    }
    Batch batch = {need, origin, g_hash_table_new(NULL, NULL)};
    g_hash_table_add(batch.cells, cell);
    g_ptr_array_add(batches, g_memdup2(&batch, sizeof batch));
}

static GPtrArray *find_batches(const Update *update, const Grid *grid) {
    g_autoptr(GPtrArray) patterns = rules_for_file(update->rules, grid->path);
    GPtrArray *batches = g_ptr_array_new_with_free_func(batch_free);
    EACH (Cell, cell, grid->cells) {
        g_autoptr(GPtrArray) holding = expecting(patterns, update->results, cell);
        const Pattern *decided = last_of(holding);
        unsigned need = holding ? findings_need(cell) : 0;
        /* The record does not say which verdict an xfail cell had. */
        if (need && decided && cell->outcome.verdict == VERDICT_XFAIL)
            need = decided->rule->excuses;
        const Pattern *kept = NULL;
        EACH (Pattern, pattern, holding)
            kept = g_hash_table_contains(update->dropped, pattern) ? kept : pattern;
        if (need && !excuses(kept, need))
            add_to_batch(batches, need,
                         decided && !is_replaceable(grid, decided) ? decided->rule : NULL, cell);
    }
    return batches;
}

static int excuse_failures(void *path, void *value, void *data) {
    Update *update = data;
    Grid *grid = value;
    g_autoptr(GPtrArray) usual = usual_modes(update, grid);
    grid->all_modes = true;
    EACH (char, mode, usual)
        grid->all_modes &= array_has_string(grid->seen[KEY_MODE], mode);
    g_autoptr(GPtrArray) batches = find_batches(update, grid);
    EACH (Batch, batch, batches) {
        g_autoptr(GPtrArray) picks = grid_pick(grid, batch->cells, update->error);
        if (!picks)
            return TRUE;
        EACH (Pick, pick, picks)
            add_rule(update, batch->origin,
                     xfail_line_new(grid, pick, batch->excuses, batch->origin));
    }
    return FALSE;
}

static bool is_finished(const Results *results) {
    EACH (Cell, cell, results->cells)
        if (cell->outcome.verdict == VERDICT_NOTRUN)
            return false;
    return results->complete && results->exit_status != EXIT_USAGE &&
           results->exit_status < EXIT_SIGNALLED;
}

static int compare_paths(const void *a, const void *b, void *unused) {
    return strcmp(a, b);
}

bool update_rules(const Rules *rules, const TestIndex *tests, const Results *results,
                  const char *target, Edits *edits, RuleCounts *counts, GError **error) {
    if (!is_finished(results))
        return fail(error, "the run was stopped before its end; let one finish, then update");
    g_autoptr(GTree) grids = g_tree_new_full(compare_paths, NULL, NULL, (GDestroyNotify)grid_free);
    g_autoptr(GHashTable) dropped = g_hash_table_new(NULL, NULL);
    GError *cause = NULL;
    Update update = {rules, tests, results, target, edits, counts, grids, dropped, &cause};
    gather_grids(&update);
    g_tree_foreach(grids, drop_wrong_rules, &update);
    EACH (Pattern, pattern, rules->patterns)
        if (g_hash_table_contains(dropped, pattern) && !remove_dropped(&update, pattern))
            break;
    if (!cause)
        g_tree_foreach(grids, excuse_failures, &update);
    if (cause)
        g_propagate_error(error, cause);
    return !cause;
}

GPtrArray *update_still_red(const Rules *rules, const Results *results) {
    GPtrArray *red = g_ptr_array_new();
    g_autoptr(GPtrArray) patterns = NULL;
    const char *file = NULL;
    EACH (Cell, cell, results->cells) {
        if (cell->file != file) {
            g_clear_pointer(&patterns, g_ptr_array_unref);
            patterns = rules_for_file(rules, file = cell->file);
        }
        g_autoptr(GPtrArray) holding = expecting(patterns, results, cell);
        unsigned need = findings_need(cell);
        bool beyond_rules = results_is_red(results, cell) &&
                            (cell->outcome.verdict == VERDICT_FLAKY || findings_marked(cell));
        if (holding && (need ? !excuses(last_of(holding), need)
                             : beyond_rules || (findings_passed(cell) && holding->len)))
            g_ptr_array_add(red, cell);
    }
    return red;
}
