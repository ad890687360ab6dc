/* Compares what one case computed in two columns, for --compare-values. */
#pragma once

#include "compare/pair_text.h"

/* The headline of a failure that only --compare-values finds. */
#define WATCHED_HEADLINE "the value of %s differs between %s and %s: %s"

typedef enum {
    WATCHED_OFF,        /* nothing was asked for */
    WATCHED_NOTHING,    /* there was no pair of values */
    WATCHED_UNCOMPARED, /* a difference could not be confirmed, or values were lost */
    WATCHED_AGREE,
    WATCHED_DRIFT, /* rounding has grown past the tolerance */
    WATCHED_DIFFER,
} WatchedState;

typedef struct {
    WatchedState state;
    char *text;       /* a failure's cause, a note or NULL */
    const char *file; /* interned: where the value was made, left Paddle or was saved; or NULL */
    int line;
    json_t *detail; /* for Cell.difference, or NULL */
    char *exit_key; /* of the stream in which the difference was seen */
} WatchedResult;

void watched_result_add_note(WatchedResult *result, const char *note);
void watched_result_clear(WatchedResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WatchedResult, watched_result_clear)

/* Two logs, by their paths. */
typedef struct {
    const char *reference, *other;
    ColumnNames names;
    Tolerance tolerance; /* as in value_pairs_new */
    bool allows_wider;   /* an integer may have a wider dtype */
    GHashTable *noisy;   /* the keys of the streams to leave out, or NULL */
} LogPair;

WatchedResult watched_compare(LogPair logs);

/* Given two runs of one column, adds the keys of the streams that differ to `logs.noisy`. */
void watched_find_noise(LogPair logs);

/* Given the logs of two traced runs, moves a difference to the call where it begins. It may turn
 * out to be a drift. */
void watched_locate(WatchedResult *result, LogPair traced);
