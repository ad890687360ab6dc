#include "compare/value_origin.h"

#include "base/array.h"

typedef struct {
    GSList *results;        /* those that differ, the last first */
    const ValuePair *input; /* of those that differ, the one that was made first */
    double input_gap;       /* the largest among the inputs that agree */
} TracedCall;

struct TracedCalls {
    GHashTable *by_number;
    const ValuePair *first; /* the first input or result that differs */
};

static void add_pair(TracedCall *call, const ValuePair *pair) {
    const LoggedValue *value = pair->value;
    bool differs = value_pair_differs(pair);
    if (value->stream->role == ROLE_RESULT)
        call->results = differs ? g_slist_prepend(call->results, (void *)pair) : call->results;
    else if (!differs)
        call->input_gap = MAX(call->input_gap, pair->gap);
    else if (!call->input || !call->input->value->producer ||
             (value->producer && value->producer < call->input->value->producer))
        call->input = pair;
}

static void traced_call_free(void *call) {
    g_slist_free(((TracedCall *)call)->results);
    g_free(call);
}

TracedCalls *traced_calls_new(const GPtrArray *pairs) {
    TracedCalls *calls =
        NEW(TracedCalls, g_hash_table_new_full(NULL, NULL, NULL, traced_call_free));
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

/* Failing that, the first result that differs. */
static const ValuePair *result_that_became(const TracedCall *call, const LoggedValue *later) {
    const ValuePair *pair = NULL;
    for (const GSList *link = call->results; link; link = link->next) {
        pair = link->data;
        if (pair->value->length == later->length &&
            numbers_are_identical(pair->value->elements, later->elements, later->length))
            break;
    }
    return pair;
}

ValueOrigin value_origin_find(const TracedCalls *calls, const ValuePair *exit) {
    const ValuePair *pair = exit;
    for (guint steps = g_hash_table_size(calls->by_number); steps; steps--) {
        const TracedCall *call = call_numbered(calls, pair->value->producer);
        if (!call || !call->results)
            break;
        if (!call->input)
            return origin_at(calls, result_that_became(call, pair->value));
        pair = call->input;
    }
    /* The trail is lost where a value has passed through NumPy, or a call was not logged. */
    return calls->first ? origin_at(calls, calls->first) : (ValueOrigin){0};
}
