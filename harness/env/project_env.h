/* An environment with a project's requirements. It lies over the plain one of its Paddle version,
 * whose packages it sees and never changes. */
#pragma once

#include "env/requirements.h"

/* The code of the GError that says that they could not be installed. */
enum { ERROR_OF_REQUIREMENTS = 1000 };

/* Its interpreter, installing what is missing. The caller frees the path. */
char *project_env_python(const char *version, const Requirements *requirements, GError **error);
