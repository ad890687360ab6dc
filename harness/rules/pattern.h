/* Which files and cases a rule is about. A rule with @FILE has a pattern for each entry. */
#pragma once

#include "rules/rule.h"

typedef struct {
    const Rule *rule;
    Location where;         /* the rule's line, or the entry's in an imported list */
    char *file_glob;        /* over the path if it has a '/', else over the stem */
    char *case_glob;        /* NULL for the whole file */
    const ListEntry *entry; /* in rule->list, or NULL */
    guint order;            /* its place among all patterns; a later one wins */
    const char *argument;   /* if it is an argument of an after rule: its text, */
    Span argument_span;     /* and its place in the rule file */
} Pattern;

Pattern *pattern_new(const Rule *rule, const char *text, Location where, GError **error);
void pattern_free(Pattern *pattern);

/* Both globs, as they were written. */
static inline const char *pattern_text(const Pattern *pattern) {
    if (pattern->argument)
        return pattern->argument;
    return pattern->entry ? pattern->entry->glob : pattern->rule->subject;
}

/* `path` is relative to the root, and `stem` is its path_stem. */
bool pattern_matches_file(const Pattern *pattern, const char *path, const char *stem);
bool pattern_matches_case(const Pattern *pattern, const char *name);
