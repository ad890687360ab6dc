/* What the parts of `rules check` share. */
#pragma once

#include "base/array.h"
#include "base/text.h"
#include "rules/lint/lint.h"

typedef struct {
    const Rules *rules;
    const TestIndex *tests;
    GPtrArray *files;    /* for each pattern, by its order: the paths that it matches */
    GHashTable *by_file; /* for each path: the patterns that match it */
    GPtrArray *warnings;
} LintContext;

G_GNUC_PRINTF(3, 4)
static inline Warning *lint_warn(LintContext *lint, Location where, const char *format, ...) {
    Warning *warning = NEW(Warning, .where = where, .message = TEXT_FROM_FORMAT(format));
    g_ptr_array_add(lint->warnings, warning);
    return warning;
}

/* Warns if the pattern repeats another, or if others keep it from ever deciding anything. */
void lint_overlaps(LintContext *lint, const Pattern *pattern);
