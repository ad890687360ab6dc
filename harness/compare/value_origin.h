/* Follows a value that differs back through the traced calls, to the one where that began. */
#pragma once

#include "compare/value_pairs.h"

typedef struct {
    const ValuePair *pair; /* a result whose call's inputs agreed, or else an input; or NULL */
    bool is_gradual;       /* it is rounding, which has only grown past the tolerance here */
} ValueOrigin;

typedef struct TracedCalls TracedCalls;

/* Borrows the array of ValuePair. */
TracedCalls *traced_calls_new(const GPtrArray *pairs);
void traced_calls_free(TracedCalls *calls);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TracedCalls, traced_calls_free)

ValueOrigin value_origin_find(const TracedCalls *calls, const ValuePair *exit);
