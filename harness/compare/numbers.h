/* The one comparator of numbers: for cases and for models. */
#pragma once

#include "compare/dtype.h"

#include <stdbool.h>
#include <stdint.h>

/* As in NumPy: |value - reference| <= absolute + relative * |reference|. */
typedef struct {
    double absolute, relative;
} Tolerance;

/* Little-endian elements, back to back. */
typedef struct {
    const Dtype *dtype;
    const char *bytes;
} Elements;

/* NaN equals NaN, and is infinitely far from any number. Positions are flat indexes. */
typedef struct {
    uint64_t compared;
    double largest; /* of all the differences */
    uint64_t largest_at;
    uint64_t differing; /* elements beyond the tolerance */
    double worst;       /* the largest difference among those */
    uint64_t worst_at;
    Number worst_value, worst_reference;
    double squares; /* the sum of the squared differences */
} Difference;

/* Adds the next `count` elements to a Difference that started as zeros, so that a large tensor can
 * be compared a piece at a time. */
void numbers_compare(Difference *difference, Elements values, Elements reference, size_t count,
                     Tolerance tolerance);

bool numbers_are_identical(Elements a, Elements b, size_t count);

/* The root mean square of the finite elements. */
double numbers_scale(Elements elements, size_t count);

/* The worst element of a Difference that has one, for a message. The caller frees the text. */
char *difference_text(const Difference *difference, Tolerance tolerance,
                      const char *reference_label, const char *label);

Number elements_at(Elements elements, size_t index);

/* As a message shows it. The caller frees the text. */
char *number_text(Number number);
