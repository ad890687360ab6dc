/* One case in one column, and its line in the record. */
#pragma once

#include "record/attempt.h"
#include "record/changed_call.h"
#include "record/column.h"

typedef struct {
    const char *file; /* interned, relative to the root */
    char *name;       /* "" for the file's own row */
    Column column;
} CellPlace;

typedef struct {
    union {
        CellPlace place;
        struct {
            const char *file;
            char *name;
            Column column;
        };
    };
    Attempt outcome;       /* the verdict, with the details of the attempt that explains it */
    GPtrArray *findings;   /* of a failure; the first is at its site */
    GPtrArray *attempts;   /* of Attempt, if there was more than one; else NULL */
    const char *rule;      /* FILE:LINE of what disabled it or expects it to fail; interned */
    const char *placed_by; /* a line for each rule that shaped its process; interned */
    char *note;            /* a leak or the like, which does not change the verdict */
    const char *when_run;  /* with --run-disabled: the verdict that it got when it was tried */
    bool left_mode;
    bool does_less;       /* than on the old Paddle of an upgrade; if it passes, `note` says why */
    bool reused;          /* it was carried over from an earlier run */
    WatchedState watched; /* what --compare-values came to */
    json_t *difference;   /* the values that differ or drift, for the page; or NULL */
    GPtrArray *calls;     /* of ChangedCall: what the replay in its column found */
    char *reached;        /* JSON: the calls that its file's cases reached; one cell has them all */
    bool has_values;      /* it handed some to irmatrix.same or they were watched, */
    bool compared;        /* and they were held against those of another column */
    bool differs; /* its values are in a mismatch, which only a run of several columns shows */
} Cell;

Cell *cell_new(const char *file, const char *name, Column column);
void cell_free(Cell *cell);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cell, cell_free)

/* Takes over the strings of a second or later attempt. The outcome so far is kept as the first. */
void cell_add_attempt(Cell *cell, Attempt attempt);

/* Its verdict is that of a replayed call, and not of values that left Paddle. */
static inline bool cell_fails_by_replay(const Cell *cell) {
    return json_get_bool(cell->difference, "replayed");
}

void cell_add_note(Cell *cell, const char *note);

/* "FILE::CASE", or "FILE" for the file's own row. The caller frees it. */
char *cell_id(const Cell *cell);

/* Reading order: by file, name and column. */
int cell_compare(const Cell *a, const Cell *b);

/* For tables of cells or of their places. */
guint cell_hash(const void *cell);
gboolean cell_same_place(const void *a, const void *b);

json_t *cell_to_json(const Cell *cell);
Cell *cell_from_json(const json_t *line, GError **error);
