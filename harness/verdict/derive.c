#include "verdict/derive.h"

static char *const MARKED_BUT_PASSED[] = {"passed, though marked as an expected failure", NULL};

char **evidence_headlines(const Evidence *evidence) {
    const Observation *observation = evidence->observation;
    if (evidence->comparison.state == VALUES_DIFFER)
        return evidence->comparison.differences;
    if (observation->mark && observation->verdict == VERDICT_PASS)
        return (char **)MARKED_BUT_PASSED;
    return observation->causes;
}

static Judgement because(Judgement judgement, JudgementReason reason, Expectation expectation,
                         Verdict verdict) {
    judgement.reason = reason;
    judgement.expectation = expectation;
    judgement.observed = judgement.verdict;
    judgement.verdict = verdict;
    return judgement;
}

/* unittest and pytest have already checked that their mark fits the failure. */
static Judgement apply_mark(Judgement judgement) {
    const Observation *observation = judgement.evidence->observation;
    Expectation mark = {SOURCE_MARK, .reason = observation->mark};
    if (observation->mark && observation->verdict == VERDICT_PASS)
        return because(judgement, REASON_UNEXPECTED_PASS, mark, VERDICT_XPASS);
    if (observation->mark && (VERDICT_BIT(observation->verdict) & PLAIN_FAILURES))
        return because(judgement, REASON_EXPECTED_FAILURE, mark, VERDICT_XFAIL);
    return judgement;
}

static Expectation weightiest(const GArray *xfails) {
    g_assert(xfails->data);
    return g_array_index(xfails, Expectation, xfails->len - 1);
}

/* Every cause must be covered, or a known failure in one subtest would hide a new one in another.
 */
static Judgement apply_to_failure(Judgement judgement, const GArray *xfails) {
    char **causes = evidence_headlines(judgement.evidence);
    Phase phase = judgement.evidence->observation->phase;
    const Expectation *first =
        xfails_find(xfails, judgement.verdict, phase, judgement.cause ? judgement.cause : "");
    const Expectation *latest = first;
    for (; latest && causes && *causes; causes++)
        if (!(latest = xfails_find(xfails, judgement.verdict, phase, *causes)))
            judgement.cause = *causes;
    if (latest)
        return because(judgement, REASON_EXPECTED_FAILURE, *first, VERDICT_XFAIL);
    return judgement.verdict == VERDICT_XPASS
               ? judgement
               : because(judgement, REASON_OTHER_FAILURE, weightiest(xfails), judgement.verdict);
}

/* The xfail that this run could not put to the test, or NULL. Agreement between columns that are
 * all expected to fail still refutes one that has no match, which may be about anything. */
static const Expectation *find_untested(const ValueComparison *comparison, const GArray *xfails) {
    for (guint i = 0; i < xfails->len; i++) {
        const Expectation *xfail = &g_array_index(xfails, Expectation, i);
        if (comparison->watched.state < WATCHED_AGREE && expectation_is_about_values(xfail))
            return xfail;
        bool untested = comparison->state == VALUES_NOT_COMPARED ||
                        (comparison->state == VALUES_UNCONFIRMED && xfail->match);
        for (char **name = comparison->names; untested && *name; name++)
            if (expectation_may_cover_mismatch(xfail, *name))
                return xfail;
    }
    return NULL;
}

static Judgement apply_to_pass(Judgement judgement, const GArray *xfails) {
    const Expectation *untested = find_untested(&judgement.evidence->comparison, xfails);
    return untested ? because(judgement, REASON_NOT_COMPARED, *untested, VERDICT_PASS)
                    : because(judgement, REASON_UNEXPECTED_PASS, weightiest(xfails), VERDICT_XPASS);
}

static Judgement judge_try(const Evidence *evidence, const Expectations *expected) {
    Verdict raw =
        evidence->comparison.state == VALUES_DIFFER ? VERDICT_FAIL : evidence->observation->verdict;
    char **causes = evidence_headlines(evidence);
    Judgement judgement =
        apply_mark((Judgement){raw, raw, .evidence = evidence, .cause = causes ? *causes : NULL});
    if (judgement.verdict == VERDICT_NOTRUN)
        return judgement;
    if (expected->disable.source)
        return because(judgement, REASON_DISABLED, expected->disable, VERDICT_DISABLED);
    if (expected->xfails && verdict_is_red(judgement.verdict))
        return apply_to_failure(judgement, expected->xfails);
    if (expected->xfails && judgement.verdict == VERDICT_PASS && !expected->may_pass)
        return apply_to_pass(judgement, expected->xfails);
    return judgement;
}

/* A retry clears a failure only by ending as it should: one that skips or is stopped proves
 * nothing. */
static Judgement after_retry(Judgement so_far, Judgement retry) {
    if (retry.verdict == VERDICT_PASS || retry.verdict == VERDICT_XFAIL) {
        so_far.verdict = VERDICT_FLAKY;
        return so_far;
    }
    return verdict_is_red(retry.verdict) && retry.verdict != VERDICT_NOTRUN ? retry : so_far;
}

/* Of a disabled cell's tries, the one that went worst says whether it would pass now. */
static void keep_worse(Judgement *kept, Judgement other) {
    bool both_disabled = kept->verdict == VERDICT_DISABLED && other.verdict == VERDICT_DISABLED;
    if (!kept->evidence || (both_disabled ? verdict_is_worse(other.observed, kept->observed)
                                          : verdict_is_worse(other.verdict, kept->verdict)))
        *kept = other;
}

Judgement verdict_derive(const Evidence *tries, size_t count, const Expectations *expected) {
    int last_round = 0;
    for (size_t i = 0; i < count; i++)
        last_round = MAX(last_round, tries[i].observation->round);
    g_autofree Judgement *rounds = g_new0(Judgement, last_round + 1);
    for (size_t i = 0; i < count; i++) {
        Judgement *round = &rounds[tries[i].observation->round];
        Judgement judgement = judge_try(&tries[i], expected);
        if (round->evidence && tries[i].observation->retry && verdict_is_failure(round->verdict))
            *round = after_retry(*round, judgement);
        else
            keep_worse(round, judgement);
    }
    Judgement worst = {0};
    for (int round = 0; round <= last_round; round++)
        if (rounds[round].evidence)
            keep_worse(&worst, rounds[round]);
    return worst;
}
