#pragma once

#include <stdbool.h>

/* From best to worst: where attempts disagree, the later constant stands. */
typedef enum {
    VERDICT_DISABLED,
    VERDICT_UNSUPPORTED,
    VERDICT_SKIP,
    VERDICT_PASS,
    VERDICT_XFAIL,
    VERDICT_FLAKY,
    VERDICT_NOTRUN,
    VERDICT_XPASS,
    VERDICT_FAIL,
    VERDICT_ERROR,
    VERDICT_TIMEOUT,
    VERDICT_CRASH,
    VERDICT_COUNT,
} Verdict;

/* What every xfail excuses, as a bit for each verdict. */
#define USUAL_EXCUSES (1U << VERDICT_FAIL | 1U << VERDICT_ERROR)

const char *verdict_name(Verdict verdict);
bool verdict_parse(const char *name, Verdict *verdict);

/* Whether flaky is red depends on the run: see results_is_red. */
static inline bool verdict_is_red(Verdict verdict) {
    return verdict >= VERDICT_NOTRUN;
}

static inline bool verdict_was_kept_out(Verdict verdict) {
    return verdict == VERDICT_DISABLED || verdict == VERDICT_UNSUPPORTED;
}
