/* Virtual environments in the user's cache, each made once. */
#pragma once

#include "base/error.h"

/* Makes an environment in `folder`, which does not exist yet. */
typedef bool EnvironmentMaker(const char *folder, const void *data, GError **error);

bool env_cache_has(const char *name);

/* The environment's interpreter, making it first if need be. The caller frees the path. */
char *env_cache_python(const char *name, EnvironmentMaker *make, const void *data, GError **error);
