/* Why a cell is red in one column. */
#pragma once

#include "session/why/subject.h"

typedef enum {
    DIAGNOSIS_GREEN,
    DIAGNOSIS_RED,
    DIAGNOSIS_FLAKY,
    DIAGNOSIS_POLLUTED,
    DIAGNOSIS_NEEDY
} DiagnosisKind;

/* `runs` is how often to look for a flake; slow cases get fewer. It prints the finding under the
 * name `shown`, and *text gets it, as in "red in all 20 runs", for the caller to free. */
DiagnosisKind diagnose_column(Subject *subject, int runs, const char *shown, char **text);
