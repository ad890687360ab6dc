/* The verdicts. docs/results.md says what each means. */
#pragma once

#include <stdbool.h>

/* The history stores these numbers, so a new one goes last. Their order means nothing else. */
typedef enum {
    VERDICT_PASS,
    VERDICT_FAIL,
    VERDICT_ERROR,
    VERDICT_CRASH,
    VERDICT_TIMEOUT,
    VERDICT_SKIP,
    VERDICT_XFAIL,
    VERDICT_XPASS,
    VERDICT_FLAKY,
    VERDICT_DISABLED,
    VERDICT_UNSUPPORTED,
    VERDICT_NOTRUN,
    VERDICT_COUNT,
} Verdict;

typedef unsigned VerdictSet;
#define VERDICT_BIT(verdict) (1U << (verdict))

/* What every xfail expects. */
#define PLAIN_FAILURES (VERDICT_BIT(VERDICT_FAIL) | VERDICT_BIT(VERDICT_ERROR))

extern const Verdict VERDICTS_WORST_FIRST[VERDICT_COUNT];

const char *verdict_name(Verdict verdict);
bool verdict_parse(const char *name, Verdict *verdict);

bool verdict_is_worse(Verdict verdict, Verdict than);

/* By itself. A baseline and --fail-on-flaky have their say in verdict_fails_run. */
bool verdict_is_red(Verdict verdict);

/* fail, error, crash or timeout. */
bool verdict_is_failure(Verdict verdict);

/* pass or flaky. */
bool verdict_is_pass(Verdict verdict);

/* disabled or unsupported. */
bool verdict_was_kept_out(Verdict verdict);

/* Whether it counts in a pass rate: it was neither skipped nor kept out. */
bool verdict_was_tried(Verdict verdict);

/* Whether a cell turns its run red. `baseline` is the cell's verdict in the baseline, or NULL. */
bool verdict_fails_run(Verdict verdict, const Verdict *baseline, bool fail_on_flaky);
