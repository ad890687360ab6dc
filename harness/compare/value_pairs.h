/* Pairs the values of two logs, and measures how far apart each pair is. */
#pragma once

#include "compare/value_log.h"

typedef struct {
    const LoggedValue *reference, *value;
    bool same_type; /* their dtypes and shapes agree */
    Tolerance tolerance;
    Difference difference;
    double gap;      /* the difference as a share of the values' size, over all their elements */
    double past_gap; /* the largest among the earlier values of the stream */
} ValuePair;

/* An array of ValuePair, in the order of `log`. A value that has no twin is left out. A bound of
 * `chosen` that is negative follows the dtype. */
GPtrArray *value_pairs_new(const ValueLog *reference, const ValueLog *log, Tolerance chosen);

ValuePair value_pair_measure(const LoggedValue *reference, const LoggedValue *value,
                             Tolerance chosen);

/* It has the same integers, in a wider dtype. */
bool value_pair_is_only_wider(const ValuePair *pair);

static inline bool value_pair_differs(const ValuePair *pair) {
    return !pair->same_type || pair->difference.differing;
}

/* Whether its difference is only a little more than the stream's earlier ones, or than `input_gap`.
 */
bool value_pair_is_gradual(const ValuePair *pair, double input_gap);
