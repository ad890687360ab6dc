#include "compare/dtype.h"

#include <glib.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

const Dtype dtypes[] = {
    {"bool", 0, 1, "0.t_bool", 1, DTYPE_BOOL},
    {"uint8", 20, 2, "0.t_ui8", 1, DTYPE_UNSIGNED},
    {"int8", 21, 3, "0.t_i8", 1, DTYPE_SIGNED},
    {"uint16", 36, 4, NULL, 2, DTYPE_UNSIGNED},
    {"int16", 1, 5, "0.t_i16", 2, DTYPE_SIGNED},
    {"uint32", 37, 6, NULL, 4, DTYPE_UNSIGNED},
    {"int32", 2, 7, "0.t_i32", 4, DTYPE_SIGNED},
    {"uint64", 38, 8, NULL, 8, DTYPE_UNSIGNED},
    {"int64", 3, 9, "0.t_i64", 8, DTYPE_SIGNED},
    {"float32", 5, 10, "0.t_f32", 4, DTYPE_REAL},
    {"float64", 6, 11, "0.t_f64", 8, DTYPE_REAL},
    {"complex64", 23, 12, "0.t_c64", 8, DTYPE_COMPLEX},
    {"complex128", 24, 13, "0.t_c128", 16, DTYPE_COMPLEX},
    {"float16", 4, 15, "0.t_f16", 2, DTYPE_REAL, 5},
    {"bfloat16", 22, 16, "0.t_bf16", 2, DTYPE_REAL, 8},
    {"float8_e4m3fn", 32, 17, "0.t_f8e4m3fn", 1, DTYPE_REAL, 4},
    {"float8_e5m2", 33, 18, "0.t_f8e5m2", 1, DTYPE_REAL, 5},
    {0},
};

const Dtype *dtype_named(const char *name) {
    const Dtype *dtype = dtypes;
    while (dtype->name && g_strcmp0(dtype->name, name) != 0)
        dtype++;
    return dtype->name ? dtype : NULL;
}

const char *dtype_name(const Dtype *dtype) {
    return dtype ? dtype->name : "unknown";
}

static double decode_narrow_real(unsigned bits, int width, int exponent_bits) {
    int fraction_bits = width - 1 - exponent_bits;
    unsigned full_fraction = (1U << fraction_bits) - 1;
    unsigned fraction = bits & full_fraction;
    int top = (1 << exponent_bits) - 1;
    int exponent = (int)(bits >> fraction_bits) & top;
    double sign = bits >> (width - 1) ? -1 : 1;
    /* float8_e4m3fn has no infinity and a single NaN: the rest of its top exponent is finite. */
    bool finite_top = exponent_bits == 4 && fraction != full_fraction;
    if (exponent == top && !finite_top)
        return fraction ? NAN : sign * INFINITY;
    unsigned significand = exponent ? fraction + full_fraction + 1 : fraction;
    return sign * ldexp(significand, MAX(exponent, 1) - top / 2 - fraction_bits);
}

Number dtype_decode(const Dtype *dtype, const void *bytes) {
    union {
        uint64_t bits;
        float floats[2];
        double doubles[2];
    } raw = {0};
    memcpy(&raw, bytes, dtype->size);
    int width = (int)dtype->size * 8;
    switch (dtype->kind) {
    case DTYPE_BOOL:
        return (Number){raw.bits != 0};
    case DTYPE_UNSIGNED:
        return (Number){raw.bits};
    case DTYPE_SIGNED:
        return (Number){(int64_t)(raw.bits << (64 - width)) >> (64 - width)};
    case DTYPE_REAL:
        if (dtype->exponent_bits)
            return (Number){decode_narrow_real(raw.bits, width, dtype->exponent_bits)};
        return (Number){width == 32 ? raw.floats[0] : raw.doubles[0]};
    default:
        return width == 64 ? (Number){raw.floats[0], raw.floats[1]}
                           : (Number){raw.doubles[0], raw.doubles[1]};
    }
}
