/* An environment with a project's requirements. It lies over the plain one of its Paddle version,
 * whose packages it sees and never changes. */
#pragma once

#include "env/requirements.h"

/* Its interpreter, installing what is missing. The caller frees the path. */
char *project_env_python(const char *version, const Requirements *requirements, GError **error);
