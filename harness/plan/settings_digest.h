/* One number for all the rules and options that can change a file's cells. */
#pragma once

#include <stdint.h>

#include "plan/plan.h"

/* It is the same for a checkout in another folder. */
uint64_t settings_digest(const Plan *plan, const TestFile *file);

/* The same for any text, together with irmatrix's own build. */
uint64_t settings_text_digest(const char *text);
