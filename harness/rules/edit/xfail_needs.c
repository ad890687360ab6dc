#include "rules/edit/xfail_needs.h"

#include "base/array.h"
#include "rules/policy.h"

static void failure_free(void *failure) {
    g_free(((Failure *)failure)->cause);
    g_free(failure);
}

static void add_failure(GPtrArray **failures, Verdict verdict, Phase phase, const char *cause) {
    if (!*failures)
        *failures = g_ptr_array_new_with_free_func(failure_free);
    g_ptr_array_add(*failures, NEW(Failure, verdict, phase, g_strdup(cause)));
}

static void add_failures(GPtrArray **failures, const Cell *cell, const Attempt *attempt) {
    Verdict verdict = attempt->verdict;
    bool is_expected = verdict == VERDICT_XFAIL && attempt->expected_by == SOURCE_RULE;
    bool is_untested = verdict == VERDICT_PASS && cell->rule && cell->has_values &&
                       cell->outcome.verdict == VERDICT_PASS;
    bool is_red = cell->outcome.verdict != VERDICT_FLAKY &&
                  (verdict_is_failure(verdict) ||
                   (verdict == VERDICT_XPASS && attempt->expected_by == SOURCE_MARK));
    if (is_untested || (is_expected && attempt->observed == VERDICT_XFAIL)) {
        add_failure(failures, VERDICT_FAIL, PHASE_UNKNOWN, NULL);
    } else if (is_expected || is_red) {
        g_auto(GStrv) causes = attempt_headlines(attempt);
        for (int i = 0; i == 0 || (causes[0] && causes[i]); i++)
            add_failure(failures, is_red ? verdict : attempt->observed, attempt->phase,
                        causes[0] ? causes[i] : "");
    }
}

GPtrArray *cell_failures(const Cell *cell) {
    GPtrArray *failures = NULL;
    if (!cell->attempts)
        add_failures(&failures, cell, &cell->outcome);
    EACH (Attempt, attempt, cell->attempts)
        add_failures(&failures, cell, attempt);
    return failures;
}

bool cell_refutes_xfail(const Cell *cell) {
    Verdict verdict = cell->outcome.verdict;
    g_autoptr(GPtrArray) failures = cell_failures(cell);
    return !failures && (verdict_is_pass(verdict) || verdict == VERDICT_XPASS);
}

bool cell_has_stale_decorator(const Cell *cell) {
    return cell->outcome.verdict == VERDICT_XPASS && cell->outcome.expected_by == SOURCE_DECORATOR;
}

bool pattern_covers(const Pattern *xfail, const Failure *failure) {
    Expectation expectation = policy_expectation(xfail);
    return !failure->cause ||
           expectation_covers(&expectation, failure->verdict, failure->phase, failure->cause);
}

bool patterns_cover(const GPtrArray *xfails, const Failure *failure) {
    g_autoptr(GArray) deciding = NULL;
    EACH (Pattern, pattern, xfails)
        xfails_add(&deciding, policy_expectation(pattern));
    return !failure->cause ||
           xfails_find(deciding, failure->verdict, failure->phase, failure->cause);
}

bool patterns_cover_all(const GPtrArray *xfails, const GPtrArray *failures) {
    EACH (Failure, failure, failures)
        if (!patterns_cover(xfails, failure))
            return false;
    return true;
}
