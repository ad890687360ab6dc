#include "runner/retry.h"
#include "tests/unit/testing.h"

static void failures_are_retried_within_both_limits(void **state) {
    static const struct {
        Verdict verdict;
        int earlier;
        RetryDecision decision;
    } steps[] = {
        {VERDICT_PASS, 0, RETRY_NO},
        {VERDICT_XFAIL, 0, RETRY_NO},
        {VERDICT_XPASS, 0, RETRY_NO},
        {VERDICT_NOTRUN, 0, RETRY_NO},
        {VERDICT_FAIL, 0, RETRY_YES},
        {VERDICT_ERROR, 1, RETRY_YES},
        {VERDICT_FAIL, 2, RETRY_NO},
        {VERDICT_CRASH, 0, RETRY_YES},
        {VERDICT_FAIL, 0, RETRY_LIMIT_REACHED},
        {VERDICT_FAIL, 0, RETRY_NO},
        {VERDICT_TIMEOUT, 1, RETRY_YES},
    };
    RetryPolicy policy = {.retries = 2, .max_cells = 2};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        assert_int_equal(retry_decide(&policy, steps[i].verdict, steps[i].earlier),
                         steps[i].decision);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(failures_are_retried_within_both_limits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
