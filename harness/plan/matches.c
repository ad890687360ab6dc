#include "plan/matches.h"

#include "base/array.h"
#include "base/glob.h"
#include "base/text.h"
#include "rules/policy.h"

Matches *matches_new(void) {
    Matches *matches = g_new(Matches, 1);
    *matches = (Matches){.matched = g_hash_table_new(NULL, NULL),
                         .listings = g_hash_table_new(NULL, NULL),
                         .tried = g_ptr_array_new(),
                         .tried_on = g_hash_table_new(NULL, NULL),
                         .warned = table_by_string(NULL),
                         .warnings = array_of_strings(),
                         .in_source = table_by_string(NULL)};
    return matches;
}

void matches_free(Matches *matches) {
    g_hash_table_unref(matches->matched);
    g_hash_table_unref(matches->listings);
    g_ptr_array_unref(matches->tried);
    g_hash_table_unref(matches->tried_on);
    g_hash_table_unref(matches->warned);
    g_ptr_array_unref(matches->warnings);
    g_hash_table_unref(matches->in_source);
    g_free(matches);
}

void matches_add(Matches *matches, const void *typed) {
    g_hash_table_add(matches->matched, (void *)typed);
}

Listing matches_listing(const Matches *matches, const TestFile *file) {
    return GPOINTER_TO_INT(g_hash_table_lookup(matches->listings, file));
}

static void match_name(Matches *matches, const GlobIndex *patterns, const char *name) {
    g_autoptr(GPtrArray) found = glob_index_find(patterns, name);
    EACH (Pattern, pattern, found)
        matches_add(matches, pattern);
}

/* A rule for many files may well be about one that is not in this run. */
static void try_case_patterns(Matches *matches, const Plan *plan, const Task *task,
                              const GPtrArray *collection) {
    ConditionContext context =
        plan_condition_context(plan, task->python, (Column){.mode = task->mode});
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    EACH (Pattern, pattern, task->file->patterns) {
        g_autofree char *one_file = pattern->case_glob ? glob_literal(pattern->file_glob) : NULL;
        if (!one_file || g_hash_table_contains(matches->matched, pattern))
            continue;
        g_ptr_array_add(open, pattern);
        if (conditions_hold(pattern->rule->conditions, &context) &&
            g_hash_table_insert(matches->tried_on, pattern, (char *)task->file->path))
            g_ptr_array_add(matches->tried, pattern);
    }
    if (!open->len)
        return;
    g_autoptr(GlobIndex) patterns = patterns_by_case(open);
    match_name(matches, patterns, "");
    EACH (CollectedCase, collected, collection) {
        match_name(matches, patterns, collected->name);
        match_name(matches, patterns, collected->group);
    }
}

void matches_note_cases(Matches *matches, const Plan *plan, const Task *task,
                        const GPtrArray *collection, bool imported) {
    Listing listing =
        MAX(matches_listing(matches, task->file), imported ? IMPORTED : READ_FROM_SOURCE);
    g_hash_table_insert(matches->listings, (void *)task->file, GINT_TO_POINTER(listing));
    if (imported) {
        try_case_patterns(matches, plan, task, collection);
        return;
    }
    EACH (CollectedCase, collected, collection) {
        g_hash_table_add(matches->in_source, g_strdup(collected->name));
        g_hash_table_add(matches->in_source, g_strdup(collected->group));
    }
}

bool matches_source_has(const Matches *matches, const char *name) {
    g_autofree char *bare = g_strndup(name, strcspn(name, "[#"));
    return g_hash_table_contains(matches->in_source, bare);
}

void matches_warn(Matches *matches, const char *key, const char *format, ...) {
    if (key && !g_hash_table_add(matches->warned, g_strdup(key)))
        return;
    g_ptr_array_add(matches->warnings, TEXT_FROM_FORMAT(format));
}

void matches_check_labels(Matches *matches, const Plan *plan, const Condition *condition,
                          const char *place) {
    if (condition->key != KEY_PADDLE || !array_at(plan->interpreters, 0))
        return;
    for (char **value = condition->values; *value; value++) {
        if (condition_is_version(*value))
            continue;
        g_autoptr(GPtrArray) labels = g_ptr_array_new();
        EACH (Interpreter, python, plan->interpreters)
            g_ptr_array_add(labels, (char *)python->label);
        g_autofree char *known = array_join(labels, ", ");
        g_autofree char *key = g_strconcat(place, *value, NULL);
        if (!array_has_string(labels, *value))
            matches_warn(matches, key,
                         "%s: no interpreter has the label '%s'; this run has %s, and --python "
                         "LABEL=EXE names one",
                         place, *value, known);
    }
}
