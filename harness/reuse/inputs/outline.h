/* Splits Python source into the bodies of its functions, and the rest. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The parts that every outline has come first. Then come the functions, in the order of their
 * lines. */
enum { PART_OUTSIDE, PART_DOCSTRINGS, FIRST_FUNCTION };

/* The store keeps these as they are. A nested function's header is part of what encloses it. */
typedef struct {
    uint64_t key;                 /* stays the same for as long as what encloses it does */
    uint64_t digest;              /* of its lines, less the blank ones */
    int32_t first_line, def_line; /* they differ if it has decorators */
    char mentions_docstrings;
    char name[39];
} OutlinePart;

/* An array of OutlinePart; NULL if the text is not Python that can be split. */
GArray *outline_new(const char *text, size_t length);

/* The place of the function whose code starts on this line, or 0. */
guint outline_function_at(const GArray *outline, int line);

/* NULL if no part has this key. */
const OutlinePart *outline_find(const GArray *outline, uint64_t key);
