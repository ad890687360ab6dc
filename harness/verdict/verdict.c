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
