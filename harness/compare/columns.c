#include "compare/columns.h"

#include "base/array.h"
#include "compare/same_values.h"

void value_comparison_add_watched(ValueComparison *comparison, WatchedResult watched) {
    comparison->watched = watched;
    if (watched.state != WATCHED_DIFFER)
        return;
    guint count = comparison->differences ? g_strv_length(comparison->differences) : 0;
    comparison->differences = g_renew(char *, comparison->differences, count + 2);
    comparison->differences[count] = g_strdup(watched.text);
    comparison->differences[count + 1] = NULL;
    comparison->state = VALUES_DIFFER;
}

void value_comparison_clear(ValueComparison *comparison) {
    watched_result_clear(&comparison->watched);
    g_clear_pointer(&comparison->names, g_strfreev);
    g_clear_pointer(&comparison->differences, g_strfreev);
}

/* A column that handed nothing over, since that is a difference too; else the first that is not
 * expected to fail; else the first. */
static Sample *choose_reference(Sample *samples, size_t count) {
    Sample *reference = samples;
    for (Sample *sample = samples; sample < samples + count; sample++) {
        if (!sample->values)
            return sample;
        if (reference->expected_to_fail && !sample->expected_to_fail)
            reference = sample;
    }
    return reference;
}

static char **names_of(const GPtrArray *values) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH (Value, value, values)
        g_ptr_array_add(names, (char *)value_name(value));
    return g_strdupv(array_vector(names));
}

void samples_compare(Sample *samples, size_t count) {
    Sample *reference = choose_reference(samples, count);
    ValuesState agreeing = count == 1                    ? VALUES_NOT_COMPARED
                           : reference->expected_to_fail ? VALUES_UNCONFIRMED
                                                         : VALUES_AGREE;
    for (Sample *sample = samples; sample < samples + count; sample++) {
        if (!sample->values)
            continue;
        sample->comparison = (ValueComparison){agreeing, names_of(sample->values)};
        g_autoptr(GPtrArray) lines = sample == reference
                                         ? NULL
                                         : values_compare(reference->values, reference->column,
                                                          sample->values, sample->column);
        if (lines && lines->len) {
            sample->comparison.state = VALUES_DIFFER;
            sample->comparison.differences = g_strdupv(array_vector(lines));
            sample->in_mismatch = reference->in_mismatch = true;
        }
    }
}
