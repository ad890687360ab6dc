#include "compare/value_origin.h"

#include "base/array.h"

typedef struct {
    const ValuePair *result; /* the first that differs */
    const ValuePair *input;  /* of those that differ, the one that was made first */
    double input_gap;        /* the largest among the inputs that agree */
} TracedCall;

struct TracedCalls {
    GHashTable *by_number;
    const ValuePair *first; /* the first input or result that differs */
};

static void add_pair(TracedCall *call, const ValuePair *pair) {
    const LoggedValue *value = pair->value;
    bool differs = value_pair_differs(pair);
    if (value->stream->role == ROLE_RESULT)
        call->result = differs && !call->result ? pair : call->result;
    else if (!differs)
        call->input_gap = MAX(call->input_gap, pair->gap);
    else if (!call->input || !call->input->value->producer ||
             (value->producer && value->producer < call->input->value->producer))
        call->input = pair;
}

TracedCalls *traced_calls_new(const GPtrArray *pairs) {
    TracedCalls *calls = g_new(TracedCalls, 1);
    *calls = (TracedCalls){g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    EACH (ValuePair, pair, pairs) {
        void *number = GUINT_TO_POINTER(pair->value->call);
        if (!number)
            continue;
        if (!g_hash_table_contains(calls->by_number, number))
            g_hash_table_insert(calls->by_number, number, g_new0(TracedCall, 1));
        add_pair(g_hash_table_lookup(calls->by_number, number), pair);
        if (!calls->first && value_pair_differs(pair))
            calls->first = pair;
    }
    return calls;
}

void traced_calls_free(TracedCalls *calls) {
    g_hash_table_unref(calls->by_number);
    g_free(calls);
}

static const TracedCall *call_numbered(const TracedCalls *calls, guint number) {
    return g_hash_table_lookup(calls->by_number, GUINT_TO_POINTER(number));
}

static ValueOrigin origin_at(const TracedCalls *calls, const ValuePair *pair) {
    bool is_result = pair->value->stream->role == ROLE_RESULT;
    double input_gap = is_result ? call_numbered(calls, pair->value->call)->input_gap : 0;
    return (ValueOrigin){pair, value_pair_is_gradual(pair, input_gap)};
}

ValueOrigin value_origin_find(const TracedCalls *calls, const ValuePair *exit) {
    const ValuePair *pair = exit;
    for (guint steps = g_hash_table_size(calls->by_number); steps; steps--) {
        const TracedCall *call = call_numbered(calls, pair->value->producer);
        if (!call || !call->result)
            break;
        if (!call->input)
            return origin_at(calls, call->result);
        pair = call->input;
    }
    /* The trail is lost where a value has passed through NumPy, or a call was not logged. */
    return calls->first ? origin_at(calls, calls->first) : (ValueOrigin){0};
}
