/* How far apart numbers may be, where the user has not said. */
#pragma once

#include "compare/numbers.h"

/* For irmatrix.same: the defaults of numpy.allclose. */
static const Tolerance TOLERANCE_OF_SAME = {.absolute = 1e-8, .relative = 1e-5};

/* A bound of `chosen` that is negative was not chosen. */
static inline Tolerance tolerance_chosen_or(Tolerance chosen, Tolerance usual) {
    return (Tolerance){.absolute = chosen.absolute < 0 ? usual.absolute : chosen.absolute,
                       .relative = chosen.relative < 0 ? usual.relative : chosen.relative};
}

/* For floats. An element near zero has the rounding error of its larger neighbours, hence `scale`.
 */
static inline Tolerance tolerance_of_rounding(const Dtype *dtype, double scale) {
    size_t size = dtype->kind == DTYPE_COMPLEX ? dtype->size / 2 : dtype->size;
    Tolerance usual = {.absolute = 1e-2, .relative = 0.25};
    if (size == 8)
        usual = (Tolerance){.absolute = 1e-8, .relative = 1e-6};
    else if (size == 4)
        usual = (Tolerance){.absolute = 1e-5, .relative = 1e-4};
    else if (size == 2 && dtype->exponent_bits < 8)
        usual = (Tolerance){.absolute = 1e-3, .relative = 1e-2};
    else if (size == 2)
        usual.relative = 5e-2;
    usual.absolute = MAX(usual.absolute, usual.relative * scale / 10);
    return usual;
}
