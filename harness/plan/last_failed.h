/* What --failed and --still-failing run: the cells that have not been shown to be green. */
#pragma once

#include "record/results.h"

typedef struct {
    Results *results;
    bool is_upgrade;     /* it is an upgrade that reruns them */
    GPtrArray *operands; /* absolute, as PATH[::CASE]; empty if there is nothing to run */
    char **keywords;     /* to narrow the unfinished files as that run did; or NULL */
    char **to_static;
    bool has_unknown_gaps;  /* it lacks cells, and does not say which */
    GHashTable *unfinished; /* interned paths of the files that it was killed before finishing */
    GHashTable *red_cases;  /* FILE::CASE of what is red in some column */
} LastFailed;

/* Takes the last run's results, or the history's latest verdicts. */
LastFailed *last_failed_new(Results *results, bool is_upgrade);
void last_failed_free(LastFailed *last);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LastFailed, last_failed_free)

/* `mode` is that of the cell's process, which for a suffixed file is not the column's. */
bool last_failed_has(const LastFailed *last, const char *file, const char *name, const char *group,
                     Column column, const char *mode);
