/* The result of some work, kept with the inputs that it depended on. */
#pragma once

#include "reuse/inputs/input_sets.h"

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

/* Begins a transaction that writes. `out` is the output folder, and each of `pythons` must be able
 * to compile a changed module. Both are borrowed. */
InputSets *memos_begin(Database *database, const char *out, const GPtrArray *pythons);

/* Saves what has been learned of files, bounds the store, commits, and frees `sets`. */
void memos_commit(InputSets *sets);

/* The caller frees the content. */
Memo memo_find(InputSets *sets, MemoKey key);

void memo_save(InputSets *sets, MemoKey key, const GPtrArray *columns, const char *content,
               const Trace *trace, const char *failure);

/* While work is pending, its memos are not found. So a run that is killed leaves no green behind
 * for a file that it had seen fail. */
void memo_set_pending(Database *database, const char *name, bool is_pending);

/* Removes those of this name that have the column and no failure, whatever their settings. */
void memo_forget_green(Database *database, const char *name, const char *column);
