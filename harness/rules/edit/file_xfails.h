/* Holds one file's recorded cells against its xfail rules. */
#pragma once

#include "base/glob_index.h"
#include "rules/edit/file_results.h"
#include "rules/rules.h"

typedef struct {
    const FileResults *results;
    GPtrArray *patterns;    /* all that match the file */
    GPtrArray *usual_modes; /* in which it runs without --mode */
    GlobIndex *by_case;
} FileXfails;

FileXfails *file_xfails_new(const Rules *rules, const FileResults *results);
void file_xfails_free(FileXfails *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FileXfails, file_xfails_free)

/* The xfail patterns that hold for the cell, in order; NULL if the cell is disabled. */
GPtrArray *file_xfails_holding(const FileXfails *file, const Cell *cell);

/* An update's bounds are releases on which it saw the failure. For each that lies beyond those of
 * this run, the condition that narrows the rule to the releases on that side. */
GPtrArray *file_xfails_untried_ends(const FileXfails *file, const Rule *rule);

/* Whether the rule came from an update and holds nothing that this run cannot tell again. */
bool file_xfails_is_replaceable(const FileXfails *file, const Pattern *pattern);

/* Adds to a set of Pattern those that the run shows to be wrong, idle or tied to no cause. */
void file_xfails_find_outdated(const FileXfails *file, GHashTable *outdated);
