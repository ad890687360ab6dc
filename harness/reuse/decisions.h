/* When a memo is made, forgotten and used. A mistake here is a stale green, so these functions have
 * no side effects, and are tested by tables. */
#pragma once

#include "record/cell.h"
#include "reuse/memos.h"

typedef enum {
    REUSE_NOTHING,
    REUSE_GREEN,     /* --changed */
    REUSE_UNCHANGED, /* watch: a red file is not run again until something changes for it */
} ReusePolicy;

/* Why a file with this memo must run, interned; NULL if its cells can be carried over. */
const char *reuse_reason_to_run(const Memo *memo, ReusePolicy policy);

typedef struct {
    const GPtrArray *cells;
    bool is_traced;
    bool ran_only_failed; /* the settings' digest does not tell such a run from a whole one */
} FileRun;

typedef struct {
    bool makes_memo;
    const char *failure; /* for that memo */
    /* Of interned text. In the red ones, each green memo of the file is to be forgotten. */
    GPtrArray *columns, *red_columns;
} Keeping;

Keeping reuse_what_to_keep(FileRun run);
void keeping_clear(Keeping *keeping);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Keeping, keeping_clear)
