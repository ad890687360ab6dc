/* Cached virtual environments, one for each Paddle version. */
#pragma once

#include "base/error.h"

/* The environment's interpreter, installing it first if need be. The caller frees the path. */
char *wheels_python(const char *version, GError **error);

bool wheels_installed(const char *version);
