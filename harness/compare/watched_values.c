#include "compare/watched_values.h"

#include "base/array.h"
#include "compare/value_origin.h"

void watched_result_add_note(WatchedResult *result, const char *note) {
    g_autofree char *before = result->text;
    result->text = before ? g_strconcat(before, "\n", note, NULL) : g_strdup(note);
}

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

static bool is_noisy(LogPair logs, const ValueStream *stream) {
    return logs.noisy && g_hash_table_contains(logs.noisy, stream->key);
}

static bool exit_differs(LogPair logs, const ValuePair *pair) {
    return value_is_exit(pair->value) && value_pair_differs(pair) &&
           !is_noisy(logs, pair->value->stream) &&
           !(logs.allows_wider && value_pair_is_only_wider(pair));
}

/* The reference's stream of the same line, if that has another number of values. */
static const ValueStream *twin_of_other_length(const ValueLog *reference, const ValueStream *own) {
    const ValueStream *twin = g_hash_table_lookup(reference->by_key, own->key);
    bool is_exit = own->values->len && value_is_exit(own->values->pdata[0]);
    return is_exit && twin && value_stream_count(twin) != value_stream_count(own) ? twin : NULL;
}

static WatchedResult compare_lengths(LogPair logs, const ValueLog *reference,
                                     const ValueLog *other) {
    EACH (ValueStream, stream, other->streams) {
        const ValueStream *twin = twin_of_other_length(reference, stream);
        if (!twin || is_noisy(logs, stream))
            continue;
        g_autofree char *size = g_strdup_printf("the number of its values is %u in %s and %u in %s",
                                                value_stream_count(twin), logs.names.reference,
                                                value_stream_count(stream), logs.names.other);
        return (WatchedResult){.state = WATCHED_DIFFER,
                               .text =
                                   g_strdup_printf(WATCHED_HEADLINE, stream->call,
                                                   logs.names.reference, logs.names.other, size),
                               .file = stream->file,
                               .line = stream->line,
                               .detail = json_pack("{so}", "call", json_text(stream->call)),
                               .exit_key = g_strdup(stream->key)};
    }
    return (WatchedResult){0};
}

/* The first value of each stream that differs by a jump. `drift` gets the first that is gradual. */
static GPtrArray *find_jumps(LogPair logs, const GPtrArray *pairs, const ValuePair **drift) {
    GPtrArray *jumps = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (ValuePair, pair, pairs) {
        if (!exit_differs(logs, pair))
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
    const ValuePair *drift = NULL;
    g_autoptr(GPtrArray) jumps = find_jumps(logs, pairs, &drift);
    WatchedResult by_length =
        jumps->len ? (WatchedResult){0} : compare_lengths(logs, reference, other);
    if (by_length.state)
        return by_length;
    if (!pairs->len)
        return (WatchedResult){WATCHED_NOTHING};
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

void watched_find_noise(LogPair logs) {
    g_autoptr(ValueLog) first = value_log_read(logs.reference);
    g_autoptr(ValueLog) second = value_log_read(logs.other);
    g_autoptr(GPtrArray) pairs = value_pairs_new(first, second, logs.tolerance);
    EACH (ValuePair, pair, pairs)
        if (value_pair_differs(pair))
            g_hash_table_add(logs.noisy, g_strdup(pair->value->stream->key));
    EACH (ValueStream, stream, second->streams)
        if (twin_of_other_length(first, stream))
            g_hash_table_add(logs.noisy, g_strdup(stream->key));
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
    g_autoptr(GPtrArray) jumps = find_jumps(traced, pairs, &drift);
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
