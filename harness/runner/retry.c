#include "runner/retry.h"

RetryDecision retry_decide(RetryPolicy *policy, Verdict verdict, int earlier) {
    if (!verdict_is_failure(verdict) || earlier >= policy->retries)
        return RETRY_NO;
    if (earlier > 0 || policy->cells++ < policy->max_cells)
        return RETRY_YES;
    return policy->cells - 1 == policy->max_cells ? RETRY_LIMIT_REACHED : RETRY_NO;
}
