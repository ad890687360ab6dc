/* Element types, with the number or name that each of Paddle's formats gives them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum { DTYPE_BOOL, DTYPE_SIGNED, DTYPE_UNSIGNED, DTYPE_REAL, DTYPE_COMPLEX } DtypeKind;

typedef struct {
    const char *name;     /* as in NumPy */
    int var_type;         /* legacy programs, and the parameter files of both formats */
    int data_type;        /* PIR's Python API */
    const char *pir_name; /* PIR JSON; NULL if it has none */
    size_t size;
    DtypeKind kind;
    int exponent_bits; /* of a real type narrower than float */
} Dtype;

static inline bool dtype_is_whole(const Dtype *dtype) {
    return dtype->kind < DTYPE_REAL;
}

/* Ends with an entry that has no name. */
extern const Dtype dtypes[];

/* NULL if there is no such type. */
const Dtype *dtype_named(const char *name);

/* "unknown" for NULL. */
const char *dtype_name(const Dtype *dtype);

/* long double holds every 64-bit integer exactly. */
typedef struct {
    long double real, imaginary;
} Number;

/* The little-endian element at `bytes`, which need not be aligned. */
Number dtype_decode(const Dtype *dtype, const void *bytes);
