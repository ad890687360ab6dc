/* The order of Paddle's versions. */
#pragma once

#include <string.h>

/* A source build calls itself 0.0.0, and counts as newer than every release. */
static inline const char *version_for_order(const char *version) {
    return strcmp(version, "0.0.0") == 0 ? "999" : version;
}
