/* Paddle's two formats of saved model, and the number or name that each gives an element type. */
#pragma once

#include "compare/dtype.h"

typedef enum { FORMAT_LEGACY, FORMAT_PIR } ModelFormat;

/* "legacy" or "pir", and ".pdmodel" or ".json". */
const char *format_name(ModelFormat format);
const char *format_suffix(ModelFormat format);

/* Each gives NULL if there is no such type. */
const Dtype *dtype_in_pir_json(const char *pir_name);
const Dtype *dtype_numbered(ModelFormat numbering, int number);

/* The number that a tensor's dtype has in Python when that format is the active one. */
int dtype_number(const Dtype *dtype, ModelFormat numbering);
