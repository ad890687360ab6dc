/* The one place where a cell's verdict is decided. The functions here have no side effects. */
#pragma once

#include "compare/columns.h"
#include "verdict/expectation.h"

/* One try, once its values have been compared between the columns. */
typedef struct {
    const Observation *observation;
    ValueComparison comparison;
} Evidence;

typedef enum {
    REASON_AS_OBSERVED,
    REASON_DISABLED,
    REASON_EXPECTED_FAILURE,
    REASON_UNEXPECTED_PASS,
    REASON_OTHER_FAILURE, /* it was expected to fail, but not in this way */
    REASON_NOT_COMPARED,  /* it passed, but the expected failure may be a mismatch of values */
} JudgementReason;

typedef struct {
    Verdict verdict;
    Verdict observed; /* before the expectation was applied */
    JudgementReason reason;
    Expectation expectation;  /* the one that the reason is about */
    const Evidence *evidence; /* the try that explains the verdict */
    const char *cause;        /* the failure that explains it, or NULL */
} Judgement;

/* The verdict of one or more tries, given in the order in which each round's tries ended. A round
 * whose retry succeeds is flaky, and the worst round stands. The result borrows from both. */
Judgement verdict_derive(const Evidence *tries, size_t count, const Expectations *expected);

/* A line for each way in which the try failed, or NULL. */
char **evidence_headlines(const Evidence *evidence);
