/* What git says of the project. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *commit; /* interned; NULL if the root is in no repository */
    bool is_modified;
} Checkout;

/* What lies in `out_folder` and in Python's caches does not count as a modification. */
Checkout checkout_read(const char *out_folder);
