/* Between the runner and the library that it preloads into a cmocka program. */
#pragma once

#include <stdbool.h>

/* The path of the report. Without HOOK_CASE, the hook runs nothing and appends a line of JSON for
 * each test. With it, the report is a HookProgress that the hook maps and keeps up to date, so that
 * it survives a crash and does not depend on a descriptor. */
#define HOOK_REPORT "IRMATRIX_CMOCKA_REPORT"
#define HOOK_CASE "IRMATRIX_CMOCKA_CASE"             /* group.test */
#define HOOK_OCCURRENCE "IRMATRIX_CMOCKA_OCCURRENCE" /* of that name, from 1 */

typedef enum {
    STEP_GROUP_SETUP,
    STEP_SETUP,
    STEP_TEST,
    STEP_TEARDOWN,
    STEP_GROUP_TEARDOWN,
    STEP_COUNT,
} HookStep;

typedef enum { STEP_NOT_REACHED, STEP_BEGUN, STEP_SUCCEEDED } HookStepState;

typedef struct {
    bool found;
    HookStepState steps[STEP_COUNT];
    bool skipped;
    bool returned; /* cmocka came back from the group, with this count: */
    int failures;
} HookProgress;
