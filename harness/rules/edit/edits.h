/* Changes to rule files and their lists, gathered and then made all at once. */
#pragma once

#include "rules/rules.h"

typedef struct {
    Span span;
    char *text;
} Edit;

typedef struct {
    const char *path; /* interned, from the root */
    const char *old;  /* NULL for a new file */
    GArray *edits;    /* of Edit, in order and apart */
    char *text;
} FileChange;

typedef struct Edits Edits;

/* Borrows the rules, whose texts the spans refer to. */
Edits *edits_new(const Rules *rules);
void edits_free(Edits *edits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edits, edits_free)

/* An edit that lies within a wider one gives way to it. */
void edits_replace(Edits *edits, const char *path, Span span, const char *text);

/* Removes the pattern's rule with its reason, or its entry, leaving the list well formed. */
void edits_remove(Edits *edits, const Pattern *pattern);

/* Adds a line above the rule, or at the end of a rule file, which may be a new one. */
void edits_insert(Edits *edits, const Rule *rule, const char *line);
void edits_append(Edits *edits, const char *path, const char *line);

/* An array of FileChange, sorted by path. */
GPtrArray *edits_changes(Edits *edits);

/* The rules as they would load after the changes. */
Rules *changes_load(const Rules *rules, const GPtrArray *changes, GError **error);

/* Writes all the files or, if one cannot be prepared, none. */
bool changes_write(const GPtrArray *changes, GError **error);

/* A unified diff that `patch -p1` applies in the root. The caller frees it. */
char *changes_diff(const GPtrArray *changes);
