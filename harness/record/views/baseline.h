/* How a run differs from its baseline, an earlier run that results->baseline holds. */
#pragma once

#include "record/record.h"

typedef enum {
    CHANGE_NONE,
    CHANGE_REGRESSED, /* red, and the baseline does not know that failure; the cell may be new */
    CHANGE_FIXED,
    CHANGE_OTHER, /* as from pass to skip, or from fail to disabled */
    CHANGE_NEW,
    CHANGE_VANISHED,
    CHANGE_CAUSE, /* it failed in both runs, with another cause */
    CHANGE_COUNT,
} ChangeKind;

typedef struct {
    ChangeKind kind;
    const Cell *before; /* either may be NULL */
    const Cell *now;
} CellChange;

/* Takes the baseline. If it has one Paddle and the run has one other, `paddle`, the baseline is
 * relabelled, so that the two are compared. Pass NULL if the run has several. */
void baseline_set(Results *results, Results *baseline, const char *paddle);

/* The same, but adding to any baseline there is, from one that is borrowed and may be NULL. */
void baseline_add(Results *results, const Results *baseline, const char *paddle);

/* The label that all Python cells share, or NULL. */
const char *results_only_paddle(const Results *results);

/* Appends the baseline's verdicts and causes to the record, so that reports need nothing else. */
bool baseline_record(const Results *results, Record *record, GError **error);

/* Takes the cell. */
void baseline_put(Results *results, Cell *cell);

CellChange baseline_change(const Results *results, const Cell *cell);

/* Every CellChange but CHANGE_NONE, by kind and then by place. Empty without a baseline. */
GArray *baseline_changes(const Results *results);
