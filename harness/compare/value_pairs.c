#include "compare/value_pairs.h"

#include "base/array.h"
#include "compare/tolerance.h"

#include <math.h>

enum { MAX_GROWTH = 50, MIN_EARLIER_STEPS = 3, SPARSE_ONE_IN = 20 };

static Tolerance tolerance_of(const LoggedValue *value, double scale) {
    if (dtype_is_whole(value->dtype))
        return (Tolerance){.relative = value->form == FORM_WHOLE ? 0 : 1e-12};
    return tolerance_of_rounding(value->dtype, scale);
}

static bool can_pair(const LoggedValue *reference, const LoggedValue *value) {
    return reference && reference->count == value->count &&
           (reference->form == value->form || !g_str_equal(reference->shape, value->shape));
}

ValuePair value_pair_measure(const LoggedValue *reference, const LoggedValue *value,
                             Tolerance chosen) {
    ValuePair pair = {reference, value,
                      g_str_equal(reference->shape, value->shape) &&
                          (reference->dtype == value->dtype || value->stream->role == ROLE_NUMBER)};
    if (reference->length != value->length || reference->form != value->form ||
        numbers_are_identical(value->elements, reference->elements, value->length))
        return pair;
    double scale = numbers_scale(reference->elements, reference->length);
    Tolerance a = tolerance_of(reference, scale);
    Tolerance b = tolerance_of(value, scale);
    pair.tolerance =
        tolerance_chosen_or(chosen, (Tolerance){.absolute = MAX(a.absolute, b.absolute),
                                                .relative = MAX(a.relative, b.relative)});
    numbers_compare(&pair.difference, value->elements, reference->elements, value->length,
                    pair.tolerance);
    scale = MAX(scale, numbers_scale(value->elements, value->length));
    pair.gap = pair.difference.squares ? sqrt(pair.difference.squares / value->length) / scale : 0;
    return pair;
}

GPtrArray *value_pairs_new(const ValueLog *reference, const ValueLog *log, Tolerance chosen) {
    GPtrArray *pairs = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) latest = g_hash_table_new(NULL, NULL);
    EACH (LoggedValue, value, log->values) {
        const LoggedValue *twin = value_stream_find(
            g_hash_table_lookup(reference->by_key, value->stream->key), value->index);
        if (!can_pair(twin, value))
            continue;
        ValuePair *pair = g_new(ValuePair, 1);
        *pair = value_pair_measure(twin, value, chosen);
        const ValuePair *before = g_hash_table_lookup(latest, value->stream);
        pair->past_gap = before ? MAX(before->past_gap, before->gap) : 0;
        g_hash_table_insert(latest, (void *)value->stream, pair);
        g_ptr_array_add(pairs, pair);
    }
    return pairs;
}

bool value_pair_is_only_wider(const ValuePair *pair) {
    const LoggedValue *a = pair->reference;
    const LoggedValue *b = pair->value;
    return a->dtype->kind == DTYPE_SIGNED && b->dtype->kind == DTYPE_SIGNED &&
           a->dtype->size < b->dtype->size && a->form == b->form &&
           g_str_equal(a->shape, b->shape) && !pair->difference.differing;
}

bool value_pair_is_gradual(const ValuePair *pair, double input_gap) {
    bool is_in_loop = pair->value->index >= MIN_EARLIER_STEPS;
    double noise = MAX(input_gap, is_in_loop ? pair->past_gap : 0);
    /* Rounding that meets a threshold, such as ReLU's, changes a few elements by much. */
    bool is_sparse = is_in_loop && pair->gap * SPARSE_ONE_IN < 1 &&
                     pair->difference.differing * SPARSE_ONE_IN <= pair->difference.compared;
    return pair->same_type && isfinite(pair->gap) && noise > 0 &&
           (pair->gap <= MAX_GROWTH * noise || is_sparse);
}
