/* Why a cell is red in one column. */
#pragma once

#include "session/trial.h"

typedef enum {
    DIAGNOSIS_GREEN,
    DIAGNOSIS_RED,
    DIAGNOSIS_FLAKY,
    DIAGNOSIS_POLLUTED,
    DIAGNOSIS_NEEDY
} DiagnosisKind;

typedef struct {
    DiagnosisKind kind;
    int runs, red_runs;
    bool only_with_others; /* flaky: it never failed alone */
    GPtrArray *culprits;   /* polluted, needy: the fewest neighbours that make the difference */
} ColumnDiagnosis;

/* `runs` is how often to look for a flake; slow cases get fewer. */
ColumnDiagnosis diagnose_column(RerunTarget *target, int runs);

/* As in "red in all 20 runs". The caller frees it. */
char *diagnosis_describe(const RerunTarget *target, const ColumnDiagnosis *finding);
