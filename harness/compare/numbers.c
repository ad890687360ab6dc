#include "compare/numbers.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

static long double gap(long double a, long double b) {
    if (a == b || (isnan(a) && isnan(b)))
        return 0;
    return isnan(a - b) ? INFINITY : fabsl(a - b);
}

static long double magnitude(long double real, long double imaginary) {
    return imaginary == 0 ? fabsl(real) : hypotl(real, imaginary);
}

static void compare_element(Difference *difference, Number value, Number reference, uint64_t index,
                            Tolerance tolerance) {
    long double distance =
        magnitude(gap(value.real, reference.real), gap(value.imaginary, reference.imaginary));
    if (distance == 0)
        return;
    if ((double)distance > difference->largest) {
        difference->largest = (double)distance;
        difference->largest_at = index;
    }
    long double scale = magnitude(reference.real, reference.imaginary);
    if (isfinite(distance) &&
        distance <= tolerance.absolute + (isfinite(scale) ? tolerance.relative * scale : 0))
        return;
    difference->differing++;
    if ((double)distance > difference->worst) {
        difference->worst = (double)distance;
        difference->worst_at = index;
    }
}

Number elements_at(Elements elements, size_t index) {
    return dtype_decode(elements.dtype, elements.bytes + index * elements.dtype->size);
}

void numbers_compare(Difference *difference, Elements values, Elements reference, size_t count,
                     Tolerance tolerance) {
    bool identical =
        !count || (values.dtype == reference.dtype &&
                   memcmp(values.bytes, reference.bytes, count * values.dtype->size) == 0);
    for (size_t i = 0; !identical && i < count; i++)
        compare_element(difference, elements_at(values, i), elements_at(reference, i),
                        difference->compared + i, tolerance);
    difference->compared += count;
}

char *number_text(Number number) {
    if (number.imaginary != 0)
        return g_strdup_printf("%.9Lg%+.9Lgj", number.real, number.imaginary);
    bool whole = fabsl(number.real) < 2e19L && number.real == truncl(number.real);
    return g_strdup_printf(whole ? "%.0Lf" : "%.9Lg", number.real);
}
