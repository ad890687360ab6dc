/* What the user typed, on the command line or in rules, that has matched a case so far. */
#pragma once

#include "plan/collection.h"
#include "plan/plan.h"

typedef enum { NOT_LISTED, READ_FROM_SOURCE, IMPORTED } Listing;

typedef struct {
    GHashTable *matched;  /* selectors, -k patterns and rules' Patterns, by their addresses */
    GHashTable *listings; /* the best Listing of each TestFile */
    GPtrArray *tried;     /* the Patterns that were held against a file's cases, in order, */
    GHashTable *tried_on; /* and that file's path */
    GHashTable *warned;   /* keys */
    GPtrArray *warnings;
    GHashTable *in_source; /* names of the cases and classes of files that were not imported */
} Matches;

Matches *matches_new(void);
void matches_free(Matches *matches);

void matches_add(Matches *matches, const void *typed);

/* Notes the cases of the task's file. Unless it was `imported`, they were read from its source. */
void matches_note_cases(Matches *matches, const Plan *plan, const Task *task,
                        const GPtrArray *collection, bool imported);

Listing matches_listing(const Matches *matches, const TestFile *file);

/* Whether the source of a file that was not imported has this case or class. */
bool matches_source_has(const Matches *matches, const char *name);

/* Keeps a warning for the end of the run; of those with one key, only the first. */
void matches_warn(Matches *matches, const char *key, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Warns of each label in the condition that no interpreter has. */
void matches_check_labels(Matches *matches, const Plan *plan, const Condition *condition,
                          const char *place);
