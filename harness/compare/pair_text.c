#include "compare/pair_text.h"

#include "base/array.h"

#include <math.h>

enum { MIN_POINTS = 4, MAX_POINTS = 200, BUCKET_MEAN = 2 };

char *pair_text(const ValuePair *pair, ColumnNames names) {
    const LoggedValue *a = pair->reference;
    const LoggedValue *b = pair->value;
    GString *text = g_string_new(NULL);
    if (b->form == FORM_BUCKET)
        g_string_printf(text, "in the least, greatest and mean element of steps %u to %u, ",
                        b->index + 1, b->index + b->count);
    else if (b->index)
        g_string_printf(text, "at step %u, ", b->index + 1);
    if (b->form == FORM_SUMMARY && pair->same_type)
        g_string_append(text, "in the least, greatest and mean element of its blocks, ");
    if (!pair->same_type)
        g_string_append_printf(text, "it is %s %s in %s and %s %s in %s%s", a->dtype->name,
                               a->shape, names.reference, b->dtype->name, b->shape, names.other,
                               pair->difference.differing ? "; " : "");
    if (pair->difference.differing) {
        g_autofree char *size =
            difference_text(&pair->difference, pair->tolerance, names.reference, names.other);
        g_string_append(text, size);
    }
    return g_string_free(text, FALSE);
}

static size_t first_shown(const ValuePair *pair) {
    return pair->difference.worst_at / SHOWN_ELEMENTS * SHOWN_ELEMENTS;
}

json_t *shown_side_json(ShownSide side) {
    g_autoptr(GPtrArray) texts = array_of_strings();
    for (size_t i = 0; i < SHOWN_ELEMENTS && side.first + i < side.length; i++)
        g_ptr_array_add(texts, number_text(elements_at(side.elements, i)));
    g_autofree char *numbers = array_join(texts, ", ");
    g_autofree char *text =
        g_strdup_printf("In %s: %s %s%s  %s%s%s", side.column, side.dtype->name, side.shape,
                        side.is_summary ? ", summarised" : "", side.first ? "..., " : "", numbers,
                        side.first + texts->len < side.length ? ", ..." : "");
    return json_pack("{so so ss so sb so}", "text", json_text(text), "column",
                     json_text(side.column), "dtype", side.dtype->name, "shape",
                     json_text(side.shape), "summarised", side.is_summary, "elements",
                     json_texts(texts));
}

static json_t *side_json(const LoggedValue *value, size_t first, const char *column) {
    Elements shown = value->elements;
    shown.bytes += MIN(first, value->length) * shown.dtype->size;
    return shown_side_json((ShownSide){.column = column,
                                       .dtype = value->dtype,
                                       .shape = value->shape,
                                       .is_summary = value->form != FORM_WHOLE,
                                       .elements = shown,
                                       .first = first,
                                       .length = value->length});
}

json_t *pair_to_json(const ValuePair *pair, ColumnNames names) {
    size_t first = first_shown(pair);
    return json_pack("{so sI s[oo]}", "call", json_text(pair->value->stream->call), "first",
                     (json_int_t)first, "sides", side_json(pair->reference, first, names.reference),
                     side_json(pair->value, first, names.other));
}

static json_t *point_of(const LoggedValue *value) {
    size_t at = value->form == FORM_BUCKET ? BUCKET_MEAN : 0;
    double number = (double)elements_at(value->elements, at).real;
    return isfinite(number) ? json_real(number) : json_null();
}

static bool is_point(const LoggedValue *value) {
    return value->length == (value->form == FORM_BUCKET ? BUCKET_MEAN + 1 : 1);
}

json_t *pair_series(const GPtrArray *pairs, const ValuePair *pair) {
    g_autoptr(GPtrArray) points = g_ptr_array_new();
    EACH (ValuePair, other, pairs)
        if (other->value->stream == pair->value->stream && is_point(other->value) &&
            is_point(other->reference))
            g_ptr_array_add(points, other);
    json_t *series = points->len < MIN_POINTS ? NULL : json_array();
    guint stride = points->len / MAX_POINTS + 1;
    for (guint i = 0; series && i < points->len; i++) {
        const ValuePair *point = points->pdata[i];
        if (i % stride == 0 || point == pair || i + 1 == points->len)
            json_array_append_new(series,
                                  json_pack("[Ioo]", (json_int_t)point->value->index + 1,
                                            point_of(point->reference), point_of(point->value)));
    }
    return series;
}
