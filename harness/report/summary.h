/* What every report says of a run, worked out once. */
#pragma once

#include "record/views/breaks.h"
#include "record/views/failure_groups.h"
#include "record/views/matrix.h"

typedef struct {
    guint count[VERDICT_COUNT];
    guint passed; /* flaky included */
    guint tried;  /* all but those skipped or kept out */
    guint red;
} Tally;

typedef struct {
    const Results *results;
    Matrix *matrix;
    FailureGroups *groups;
    Tally *columns; /* one for each column of the matrix */
    Tally total;
    bool compares_irs;   /* it has a legacy and a pir column */
    GHashTable *gaps;    /* the set of rows that pass in legacy and fail in PIR */
    guint expected_gaps; /* those of them that fail only as xfail */
    Breaks *breaks;      /* NULL unless it has two Paddles */
    bool is_upgrade;
    bool green;
    char *headline;      /* as in "3 of 80 cells are red" */
    const char *trouble; /* what is wrong with the run itself, or NULL */
} Summary;

Summary *summary_new(const Results *results);
void summary_free(Summary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Summary, summary_free)

void tally_add(Tally *tally, const Results *results, const Cell *cell);

/* As in "99.9%": rounded down, so that 100% means all. The caller frees it. */
char *tally_rate(const Tally *tally);

/* The fewest axes that set a row's worst cells apart, as in "only pir" or "only sot on 2.6.2".
 * NULL if the row does not differ. The caller frees it. */
char *row_label(const Row *row);
