#pragma once

#include <glib.h>
#include <stdbool.h>

/* The strings are interned (g_intern_string), so they compare by address and are never freed. */
typedef struct {
    const char *paddle; /* the interpreter's label; NULL for cmocka */
    const char *mode;
    const char *to_static; /* NULL without that axis */
} Column;

Column column_make(const char *paddle, const char *mode, const char *to_static);

static inline bool column_equal(Column a, Column b) {
    return a.paddle == b.paddle && a.mode == b.mode && a.to_static == b.to_static;
}

/* Its place in an array of Column, or the length if it is not there. */
guint column_index(const GArray *columns, Column column);

/* Reading order: by Paddle, then legacy, pt, pir and the other modes, then by to-static kind. */
int column_compare(Column a, Column b);

/* As in "3.3.1 pir sot". Interned. */
const char *column_name(Column column);
