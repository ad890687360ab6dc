/* One case in one column, and its line in the record. */
#pragma once

#include "base/error.h"
#include "base/json.h"
#include "store/column.h"
#include "verdict/verdict.h"

/* How one try went. The strings are UTF-8 and may hold control characters. */
typedef struct {
    Verdict verdict;
    double start; /* seconds since 1970; 0 if it never started */
    double seconds;
    char *message; /* the cause on its first line, then any traceback; never NULL */
    char *log;     /* relative to the output folder; NULL if nothing was printed */
    int line;      /* of the test file: where it failed, else where the case starts; 0 if unknown */
    int round;     /* of --repeat, from 0 */
    bool retry;
} Attempt;

typedef struct {
    const char *file; /* interned, relative to the root */
    char *name;       /* "" for the file's own row */
    Column column;
    Attempt outcome;       /* the verdict, with the details of the attempt that explains it */
    GPtrArray *attempts;   /* of Attempt, if there was more than one; else NULL */
    const char *rule;      /* FILE:LINE of what disabled it or expects it to fail; interned */
    const char *placed_by; /* a line for each rule that shaped its process; interned */
    char *note;            /* a leak or the like, which does not change the verdict */
    const char *when_run;  /* with --run-disabled: the verdict that it got when it was tried */
    bool left_mode;
    bool differs; /* irmatrix.same found a mismatch, which only a run of several columns shows */
} Cell;

Attempt attempt_copy(const Attempt *attempt);
void attempt_clear(Attempt *attempt);

Cell *cell_new(const char *file, const char *name, Column column);
void cell_free(Cell *cell);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cell, cell_free)

/* Takes over the attempt's strings, and judges the cell anew: a round whose retry passes
 * is flaky, and the worst round stands. */
void cell_add_attempt(Cell *cell, Attempt attempt);

void cell_add_note(Cell *cell, const char *note);

/* "FILE::CASE", or "FILE" for the file's own row. The caller frees it. */
char *cell_id(const Cell *cell);

/* Reading order: by file, name and column. */
int cell_compare(const Cell *a, const Cell *b);

/* For tables of cells, by file, name and column. */
guint cell_hash(const void *cell);
gboolean cell_same_place(const void *a, const void *b);

json_t *cell_to_json(const Cell *cell);
Cell *cell_from_json(const json_t *line, GError **error);
