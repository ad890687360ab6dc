#pragma once

#include "verdict/observation.h"

/* The innermost of the frames that is in the project's own code, with its path from the root. Its
 * file is NULL if there is none. */
Frame site_of(const GArray *frames);

/* The same for one frame. */
Frame site_at(Frame frame);
