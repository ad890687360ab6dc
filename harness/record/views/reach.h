/* How many of the project's calls into Paddle the cases reached. */
#pragma once

#include "record/results.h"

typedef struct {
    const char *file; /* interned; NULL for the sum */
    guint calls;      /* those that the scan sees, and any others that were reached */
    guint run;
    guint replayed;
} Reach;

typedef struct {
    Reach whole;
    GPtrArray *files; /* of Reach, with most calls that were not reached first */
} ReachTable;

/* NULL if the run has recorded no calls, and could not have. */
ReachTable *reach_table_new(const Results *results);
void reach_table_free(ReachTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReachTable, reach_table_free)

/* One sentence. The caller frees it. */
char *reach_text(const ReachTable *table);
