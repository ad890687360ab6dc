/* The result of some work, kept with the inputs that it depended on. */
#pragma once

#include "reuse/input_sets.h"

typedef struct {
    const char *name;  /* a test file's path, or the like */
    uint64_t settings; /* a keyed digest of the rules and options */
} MemoKey;

typedef struct {
    char *content;        /* NULL if there is no memo, or one of its inputs has changed */
    const char *change;   /* in that case, why; interned, like the next two */
    const char *obstacle; /* why it may have had other inputs too, or NULL */
    const char *failure;  /* why its result is not to be relied on, or NULL */
} Memo;

/* Within a transaction. The caller frees the content. */
Memo memo_find(InputSets *sets, MemoKey key);

/* The rest need a transaction that writes. `columns` has "\nNAME\n" for each. */
void memo_save(InputSets *sets, MemoKey key, const char *columns, const char *content,
               const Trace *trace, const char *failure);

/* While work is pending, its memos are not found. So a run that is killed leaves no green behind
 * for a file that it had seen fail. */
void memo_set_pending(Database *database, const char *name, bool is_pending);

/* Removes those of this name that have the column and no failure, whatever their settings. */
void memo_forget_green(Database *database, const char *name, const char *column);

/* Saves what has been learned of files, and bounds the store. */
void memos_finish(InputSets *sets);
