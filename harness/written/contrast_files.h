/* Compares the files of two runs of a case. */
#pragma once

#include "written/contrast.h"

/* Both arrays hold WrittenFiles. It sets the contrasts, gravest first, for the caller to free. */
void contrast_files(Contrasting *contrasting, const GPtrArray *reference, const GPtrArray *other);
