#include "compare/watched_values.h"

#include "base/array.h"
#include "compare/value_origin.h"

void watched_result_clear(WatchedResult *result) {
    g_free(result->text);
    g_free(result->exit_key);
    json_decref(result->detail);
    *result = (WatchedResult){0};
}

static char *describe(WatchedState state, const ValuePair *pair, ColumnNames names) {
    const ValueStream *stream = pair->value->stream;
    g_autofree char *size = pair_text(pair, names);
    if (state == WATCHED_DRIFT)
        return g_strdup_printf("rounding: %s drifts apart slowly between %s and %s, with no jump; "
                               "it first passes the tolerance %s%s",
                               stream->call, names.reference, names.other,
                               pair->value->index ? "" : "with the ", size);
    g_autofree char *call =
        g_strconcat(stream->role == ROLE_INPUT ? "an input of " : "", stream->call, NULL);
    return g_strdup_printf(WATCHED_HEADLINE, call, names.reference, names.other, size);
}

static WatchedResult result_at(WatchedState state, const ValuePair *pair, ColumnNames names) {
    const ValueStream *stream = pair->value->stream;
    return (WatchedResult){state,        describe(state, pair, names), stream->file,
                           stream->line, pair_to_json(pair, names),    g_strdup(stream->key)};
}

/* The first value of each stream that differs by a jump. `drift` gets the first that is gradual. */
static GPtrArray *find_jumps(const GPtrArray *pairs, const ValuePair **drift) {
    GPtrArray *jumps = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (ValuePair, pair, pairs) {
        if (!value_is_exit(pair->value) || !value_pair_differs(pair))
            continue;
        if (value_pair_is_gradual(pair, 0))
            *drift = *drift ? *drift : pair;
        else if (g_hash_table_add(seen, (void *)pair->value->stream))
            g_ptr_array_add(jumps, pair);
    }
    return jumps;
}

WatchedResult watched_compare(LogPair logs) {
    g_autoptr(ValueLog) reference = value_log_read(logs.reference);
    g_autoptr(ValueLog) other = value_log_read(logs.other);
    g_autoptr(GPtrArray) pairs = value_pairs_new(reference, other, logs.tolerance);
    if (!pairs->len)
        return (WatchedResult){WATCHED_NOTHING};
    const ValuePair *drift = NULL;
    g_autoptr(GPtrArray) jumps = find_jumps(pairs, &drift);
    const ValuePair *pair = jumps->len ? jumps->pdata[0] : drift;
    if (!pair)
        return (WatchedResult){WATCHED_AGREE};
    WatchedResult result = result_at(jumps->len ? WATCHED_DIFFER : WATCHED_DRIFT, pair, logs.names);
    json_t *series = pair_series(pairs, pair);
    if (series)
        json_object_set_new(
            result.detail, "series",
            json_pack("{so so}", "call", json_text(pair->value->stream->call), "points", series));
    return result;
}

static void move_to(WatchedResult *result, ValueOrigin origin, ColumnNames names) {
    WatchedResult moved =
        result_at(origin.is_gradual ? WATCHED_DRIFT : WATCHED_DIFFER, origin.pair, names);
    json_t *series = json_object_get(result->detail, "series");
    if (series)
        json_object_set(moved.detail, "series", series);
    json_object_set_new(moved.detail, "traced", json_true());
    watched_result_clear(result);
    *result = moved;
}

void watched_locate(WatchedResult *result, LogPair traced) {
    g_autoptr(ValueLog) reference = value_log_read(traced.reference);
    g_autoptr(ValueLog) other = value_log_read(traced.other);
    g_autoptr(GPtrArray) pairs = value_pairs_new(reference, other, traced.tolerance);
    g_autoptr(TracedCalls) calls = traced_calls_new(pairs);
    const ValuePair *drift = NULL;
    g_autoptr(GPtrArray) jumps = find_jumps(pairs, &drift);
    ValueOrigin gradual = {0};
    EACH (ValuePair, exit, jumps) {
        ValueOrigin origin = value_origin_find(calls, exit);
        if (!origin.pair)
            return;
        if (!origin.is_gradual) {
            move_to(result, origin, traced.names);
            return;
        }
        /* Tracing may have hidden the difference, and then another one's origin says nothing. */
        if (g_str_equal(exit->value->stream->key, result->exit_key))
            gradual = origin;
    }
    if (gradual.pair)
        move_to(result, gradual, traced.names);
}
