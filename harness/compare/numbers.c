#include "compare/numbers.h"

#include <glib.h>
#include <math.h>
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
    difference->squares += (double)(distance * distance);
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
        difference->worst_value = value;
        difference->worst_reference = reference;
    }
}

Number elements_at(Elements elements, size_t index) {
    return dtype_decode(elements.dtype, elements.bytes + index * elements.dtype->size);
}

bool numbers_are_identical(Elements a, Elements b, size_t count) {
    return !count || (a.dtype == b.dtype && memcmp(a.bytes, b.bytes, count * a.dtype->size) == 0);
}

double numbers_scale(Elements elements, size_t count) {
    long double squares = 0;
    size_t finite = 0;
    for (size_t i = 0; i < count; i++) {
        Number number = elements_at(elements, i);
        long double size = magnitude(number.real, number.imaginary);
        finite += isfinite(size) != 0;
        squares += isfinite(size) ? size * size : 0;
    }
    return finite ? (double)sqrtl(squares / finite) : 0;
}

void numbers_compare(Difference *difference, Elements values, Elements reference, size_t count,
                     Tolerance tolerance) {
    bool identical = numbers_are_identical(values, reference, count);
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

char *difference_text(const Difference *difference, Tolerance tolerance,
                      const char *reference_label, const char *label) {
    g_autofree char *x = number_text(difference->worst_reference);
    g_autofree char *y = number_text(difference->worst_value);
    return g_strdup_printf("largest difference %.6g, at element %zu: %s in %s, %s in %s "
                           "(%zu of %zu beyond rtol=%g, atol=%.3g)",
                           difference->worst, (size_t)difference->worst_at, x, reference_label, y,
                           label, (size_t)difference->differing, (size_t)difference->compared,
                           tolerance.relative, tolerance.absolute);
}
