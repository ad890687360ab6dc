/* Cached virtual environments, one for each Paddle version. */
#pragma once

#include "base/error.h"

/* The environment's interpreter, installing it first if need be. The caller frees the path. */
char *wheels_python(const char *version, GError **error);

bool wheels_installed(const char *version);

/* The requirement on NumPy without which this version cannot be imported, or NULL. */
const char *wheels_numpy_limit(const char *version);
