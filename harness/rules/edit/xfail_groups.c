#include "rules/edit/xfail_groups.h"

#include "base/array.h"
#include "base/glob.h"
#include "rules/edit/xfail_line.h"
#include "rules/edit/xfail_needs.h"
#include "rules/policy.h"
#include "verdict/headline.h"

typedef struct {
    const FileXfails *file;
    GHashTable *outdated;
    GPtrArray *groups;
    GHashTable *by_key;
} Grouping;

static void group_free(void *pointer) {
    XfailGroup *group = pointer;
    g_free((char *)group->expected.match);
    g_ptr_array_unref(group->cells);
    g_ptr_array_unref(group->causes);
    g_free(group);
}

static void add_to_group(Grouping *grouping, Expectation expected, const Rule *origin, Cell *cell,
                         const char *cause) {
    g_autofree char *key = g_strdup_printf("%u %d %p %s", expected.verdicts, expected.phase,
                                           (void *)origin, expected.match ? expected.match : "");
    XfailGroup *group = g_hash_table_lookup(grouping->by_key, key);
    if (!group) {
        expected.match = g_strdup(expected.match);
        group = NEW(XfailGroup, expected, origin, g_ptr_array_new(), array_of_strings());
        g_hash_table_insert(grouping->by_key, g_steal_pointer(&key), group);
        g_ptr_array_add(grouping->groups, group);
    }
    if (array_at(group->cells, group->cells->len - 1) != cell) {
        g_ptr_array_add(group->cells, cell);
        g_ptr_array_add(group->causes, g_strdup(cause));
    }
}

/* The last outdated rule that was about this cause and that an update cannot write by itself. */
static const Rule *find_origin(const Grouping *grouping, const GPtrArray *holding,
                               const char *cause) {
    const Rule *origin = NULL;
    EACH (Pattern, pattern, holding) {
        const char *match = pattern->rule->match;
        if (g_hash_table_contains(grouping->outdated, pattern) &&
            (!match || glob_matches(match, cause)) &&
            !file_xfails_is_replaceable(grouping->file, pattern))
            origin = pattern->rule;
    }
    return origin;
}

/* The file's own row also gets the failures of its import, after which none of its cases runs. */
static Phase phase_to_name(const Cell *cell, const Failure *failure) {
    bool is_late = failure->phase == PHASE_TEARDOWN || failure->phase == PHASE_EXIT;
    return !*cell->name && is_late ? failure->phase : PHASE_UNKNOWN;
}

static void add_failure(Grouping *grouping, Cell *cell, const GPtrArray *holding,
                        const Failure *failure, VerdictSet of_cell) {
    const Rule *origin = find_origin(grouping, holding, failure->cause);
    g_autofree char *pattern = headline_pattern(failure->cause);
    Expectation expected = {.verdicts = PLAIN_FAILURES | VERDICT_BIT(failure->verdict),
                            .match = pattern,
                            .phase = phase_to_name(cell, failure)};
    /* What is left of a person's rule keeps its own match, or its lack of one. */
    if (origin && (origin->match || !rule_is_from_update(origin)))
        expected =
            (Expectation){.verdicts = of_cell,
                          .match = origin->match,
                          .phase = origin->phase == failure->phase ? origin->phase : PHASE_UNKNOWN};
    add_to_group(grouping, expected, origin, cell, failure->cause);
}

static void keep_as_it_was(Grouping *grouping, Cell *cell, const GPtrArray *holding) {
    EACH (Pattern, pattern, holding)
        if (g_hash_table_contains(grouping->outdated, pattern))
            add_to_group(grouping, policy_expectation(pattern), pattern->rule, cell, "");
}

static void add_cell(Grouping *grouping, Cell *cell) {
    g_autoptr(GPtrArray) holding = file_xfails_holding(grouping->file, cell);
    g_autoptr(GPtrArray) failures = holding ? cell_failures(cell) : NULL;
    if (!failures)
        return;
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    EACH (Pattern, pattern, holding)
        if (!g_hash_table_contains(grouping->outdated, pattern))
            g_ptr_array_add(kept, pattern);
    /* A new rule overrides one that has no match, so it must then do that one's work too. */
    const Pattern *last = array_at(kept, kept->len - 1);
    bool overrides = last && !last->rule->match && !patterns_cover_all(kept, failures);
    VerdictSet verdicts = PLAIN_FAILURES;
    EACH (Failure, failure, failures)
        verdicts |= VERDICT_BIT(failure->verdict);
    EACH (Failure, failure, failures) {
        if (!failure->cause)
            keep_as_it_was(grouping, cell, holding);
        else if (overrides || !patterns_cover(kept, failure))
            add_failure(grouping, cell, holding, failure, verdicts);
    }
}

GPtrArray *xfail_groups(const FileXfails *file, GHashTable *outdated) {
    g_autoptr(GHashTable) by_key = table_by_string(NULL);
    Grouping grouping = {file, outdated, g_ptr_array_new_with_free_func(group_free), by_key};
    EACH (Cell, cell, file->results->cells)
        add_cell(&grouping, cell);
    return grouping.groups;
}
