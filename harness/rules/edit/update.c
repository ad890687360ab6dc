#include "rules/edit/update.h"

#include "base/array.h"
#include "base/glob.h"
#include "rules/edit/xfail_groups.h"
#include "rules/edit/xfail_line.h"
#include "rules/edit/xfail_needs.h"
#include "rules/scope.h"

typedef struct {
    const Rules *rules;
    const TestIndex *tests;
    const char *target;
    Edits *edits;
    RuleCounts *counts;
    GHashTable *files;    /* of FileXfails, by path */
    GHashTable *outdated; /* the set of Pattern that go */
    GHashTable *found;    /* what test_index_find gave, by file glob */
} Update;

/* Takes the line. */
static void add_rule(Update *update, const Rule *origin, char *line) {
    if (origin)
        edits_insert(update->edits, origin, line);
    else
        edits_append(update->edits, update->target, line);
    update->counts->added++;
    g_free(line);
}

static bool ran_with(const FileResults *results, ConditionKey key, const char *value) {
    Condition condition = {key, IS, (char *[]){(char *)value, NULL}};
    for (guint i = 0; i < results->columns->len; i++) {
        ConditionContext context =
            file_results_context(results, g_array_index(results->columns, Column, i));
        if (condition_holds(&condition, &context))
            return true;
    }
    return false;
}

/* The values that the rule names, or the usual modes that it allows, which the run did not try. */
static char *untried_values(const FileXfails *file, const Rule *rule, ConditionKey key) {
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    EACH (Condition, condition, rule->conditions)
        if (condition->key == key && condition->comparison == IS)
            array_add_all(named, (const char *const *)condition->values);
    if (key == KEY_MODE && !named->len)
        g_ptr_array_extend(named, file->usual_modes, NULL, NULL);
    g_autoptr(GPtrArray) untried = g_ptr_array_new();
    EACH (char, value, named)
        if (scope_allows(rule, key, value) && !ran_with(file->results, key, value))
            g_ptr_array_add(untried, value);
    return untried->len ? array_join(untried, ",") : NULL;
}

/* Keeps what an outdated pattern says of the files and columns that did not run. */
static bool keep_untried(Update *update, const Pattern *pattern, const char *path, GError **error) {
    const FileXfails *file = g_hash_table_lookup(update->files, path);
    g_autofree char *one_case = pattern->case_glob ? glob_literal(pattern->case_glob) : NULL;
    if (!file)
        add_rule(update, pattern->rule, xfail_line_copy(pattern, path, &(XfailTarget){0}));
    else if (!file->results->whole && !one_case)
        return fail(error,
                    "%s: this rule is too wide now, but only part of %s ran; run all of it, then "
                    "update again",
                    location_name(pattern->where), path);
    for (ConditionKey key = 0; file && key < (int)KEY_COUNT; key++) {
        g_autofree char *values = untried_values(file, pattern->rule, key);
        XfailTarget target = {0};
        target.values[key] = values;
        if (values)
            add_rule(update, pattern->rule, xfail_line_copy(pattern, path, &target));
    }
    g_autoptr(GPtrArray) limits = file ? file_xfails_untried_ends(file, pattern->rule) : NULL;
    EACH (char, limit, limits)
        add_rule(update, pattern->rule,
                 xfail_line_copy(pattern, path, &(XfailTarget){.limit = limit}));
    return true;
}

static bool remove_pattern(Update *update, const Pattern *pattern, GError **error) {
    EACH (Rule, rule, update->rules->rules)
        if (pattern->entry && rule != pattern->rule && rule->list == pattern->rule->list)
            return fail(error,
                        "%s: this entry must go, but %s reads the list too; give the xfail rule a "
                        "list of its own",
                        location_name(pattern->where), location_name(rule->where));
    edits_remove(update->edits, pattern);
    update->counts->removed++;
    GPtrArray *paths = g_hash_table_lookup(update->found, pattern->file_glob);
    if (!paths)
        g_hash_table_insert(update->found, g_strdup(pattern->file_glob),
                            paths = test_index_find(update->tests, pattern->file_glob));
    EACH (char, path, paths)
        if (!keep_untried(update, pattern, path, error))
            return false;
    return true;
}

static bool add_rules(Update *update, const FileXfails *file, GError **error) {
    g_autoptr(GPtrArray) groups = xfail_groups(file, update->outdated);
    if (!groups->len)
        return true;
    bool all_modes = true;
    EACH (char, mode, file->usual_modes)
        all_modes &= array_has_string(file->results->seen[KEY_MODE], mode);
    g_autoptr(Minimizer) minimizer = minimizer_new(file->results, all_modes, error);
    if (!minimizer)
        return false;
    EACH (XfailGroup, group, groups) {
        g_autoptr(GPtrArray) targets = xfail_minimize(minimizer, group->cells);
        EACH (XfailTarget, target, targets) {
            group->expected.reason = group->causes->pdata[target->example];
            add_rule(update, group->origin,
                     xfail_line_new(file->results->path, target, &group->expected, group->origin));
        }
    }
    return true;
}

static bool is_finished(const Results *results) {
    EACH (Cell, cell, results->cells)
        if (cell->outcome.verdict == VERDICT_NOTRUN && !cell->outcome.blocked_by)
            return false;
    return results->complete && results->exit_status != EXIT_USAGE &&
           results->exit_status < EXIT_SIGNALLED;
}

bool update_rules(const Rules *rules, const TestIndex *tests, const Results *results,
                  const char *target, Edits *edits, RuleCounts *counts, GError **error) {
    if (!is_finished(results))
        return fail(error, "the run was stopped before its end; let one finish, then update");
    g_autoptr(GPtrArray) recorded = file_results_of(results);
    g_autoptr(GHashTable) files = table_by_string((GDestroyNotify)file_xfails_free);
    g_autoptr(GHashTable) outdated = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) found = table_by_string((GDestroyNotify)g_ptr_array_unref);
    Update update = {rules, tests, target, edits, counts, files, outdated, found};
    EACH (FileResults, file, recorded) {
        FileXfails *xfails = file_xfails_new(rules, file);
        g_hash_table_insert(files, g_strdup(file->path), xfails);
        file_xfails_find_outdated(xfails, outdated);
    }
    EACH (Pattern, pattern, rules->patterns)
        if (g_hash_table_contains(outdated, pattern) && !remove_pattern(&update, pattern, error))
            return false;
    EACH (FileResults, file, recorded)
        if (!add_rules(&update, g_hash_table_lookup(files, file->path), error))
            return false;
    return true;
}

static bool stays_red(const FileXfails *file, const Cell *cell) {
    g_autoptr(GPtrArray) holding = file_xfails_holding(file, cell);
    g_autoptr(GPtrArray) failures = cell_failures(cell);
    bool beyond_rules = results_is_red(file->results->results, cell) &&
                        (cell->outcome.verdict == VERDICT_FLAKY || cell_has_stale_decorator(cell));
    return holding && (beyond_rules || !patterns_cover_all(holding, failures) ||
                       (holding->len && cell_refutes_xfail(cell)));
}

GPtrArray *update_still_red(const Rules *rules, const Results *results) {
    GPtrArray *red = g_ptr_array_new();
    g_autoptr(GPtrArray) recorded = file_results_of(results);
    EACH (FileResults, file, recorded) {
        g_autoptr(FileXfails) xfails = file_xfails_new(rules, file);
        EACH (Cell, cell, file->cells)
            if (stays_red(xfails, cell))
                g_ptr_array_add(red, cell);
    }
    return red;
}
