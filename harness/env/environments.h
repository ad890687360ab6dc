/* The environments in the user's cache, which the driver's _env/ has uv make. */
#pragma once

#include "base/error.h"

/* The last release of Paddle 2, and the newest release that the catalogue knows. */
#define OLD_PADDLE "2.6.2"
#define NEW_PADDLE "3.3.1"

/* The codes of the GErrors that a caller may have a cure for. */
enum { ERROR_OF_REQUIREMENTS = 1000, ERROR_OF_NO_WHEEL };

/* An interpreter for each version, all of one Python, installing what is missing. `withs` are the
 * values of --with, or NULL. The array owns the paths. */
GPtrArray *environments_make(const GPtrArray *versions, char **withs, GError **error);

bool environments_have(const char *version);

/* The interned versions that the package index has wheels of, the oldest first. */
GPtrArray *environments_releases(GError **error);

/* Its texts are interned. */
typedef struct {
    char **withs;       /* the files that declare what it and its tests need, from the root */
    const char *paddle; /* the version that those files or `typed_withs` pin, or NULL */
} Declared;

bool environments_read_project(char **typed_withs, Declared *declared, GError **error);

/* The path of uv, for the caller to free; NULL if there is none. */
char *environments_uv(void);
