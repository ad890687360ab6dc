#include "verdict/verdict.h"

#include <glib.h>

static const char *const names[VERDICT_COUNT] = {
    [VERDICT_DISABLED] = "disabled", [VERDICT_UNSUPPORTED] = "unsupported",
    [VERDICT_SKIP] = "skip",         [VERDICT_PASS] = "pass",
    [VERDICT_XFAIL] = "xfail",       [VERDICT_FLAKY] = "flaky",
    [VERDICT_NOTRUN] = "notrun",     [VERDICT_XPASS] = "xpass",
    [VERDICT_FAIL] = "fail",         [VERDICT_ERROR] = "error",
    [VERDICT_TIMEOUT] = "timeout",   [VERDICT_CRASH] = "crash",
};

const Verdict VERDICTS_WORST_FIRST[VERDICT_COUNT] = {
    VERDICT_CRASH, VERDICT_TIMEOUT, VERDICT_ERROR,       VERDICT_FAIL,
    VERDICT_XPASS, VERDICT_NOTRUN,  VERDICT_FLAKY,       VERDICT_XFAIL,
    VERDICT_PASS,  VERDICT_SKIP,    VERDICT_UNSUPPORTED, VERDICT_DISABLED,
};

const char *verdict_name(Verdict verdict) {
    return names[verdict];
}

bool verdict_parse(const char *name, Verdict *verdict) {
    for (Verdict candidate = 0; name && candidate < VERDICT_COUNT; candidate++) {
        if (g_ascii_strcasecmp(name, names[candidate]) == 0) {
            *verdict = candidate;
            return true;
        }
    }
    return false;
}

bool verdict_is_worse(Verdict verdict, Verdict than) {
    const Verdict *first = VERDICTS_WORST_FIRST;
    while (*first != verdict && *first != than)
        first++;
    return *first != than;
}

bool verdict_is_red(Verdict verdict) {
    return verdict_is_failure(verdict) || verdict == VERDICT_XPASS || verdict == VERDICT_NOTRUN;
}

bool verdict_is_failure(Verdict verdict) {
    return verdict == VERDICT_FAIL || verdict == VERDICT_ERROR || verdict == VERDICT_CRASH ||
           verdict == VERDICT_TIMEOUT;
}

bool verdict_is_pass(Verdict verdict) {
    return verdict == VERDICT_PASS || verdict == VERDICT_FLAKY;
}

bool verdict_was_kept_out(Verdict verdict) {
    return verdict == VERDICT_DISABLED || verdict == VERDICT_UNSUPPORTED;
}

/* A plain failure in the baseline does not cover a crash, and nothing covers notrun. */
static bool baseline_covers(Verdict baseline, Verdict verdict) {
    bool plain = (VERDICT_BIT(verdict) & PLAIN_FAILURES) || verdict == VERDICT_FLAKY;
    return verdict != VERDICT_NOTRUN &&
           (baseline == verdict || (plain && verdict_is_failure(baseline)));
}

bool verdict_fails_run(Verdict verdict, const Verdict *baseline, bool fail_on_flaky) {
    bool red = verdict_is_red(verdict) || (verdict == VERDICT_FLAKY && fail_on_flaky);
    return red && !(baseline && baseline_covers(*baseline, verdict));
}

bool verdict_was_tried(Verdict verdict) {
    return verdict != VERDICT_SKIP && !verdict_was_kept_out(verdict);
}
