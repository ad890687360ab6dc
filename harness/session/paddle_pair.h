/* The --from and --to of `upgrade`, `scan` and `env`. */
#pragma once

#include "env/environments.h"
#include "record/settings.h"

/* Whether irmatrix makes the environment of either. */
bool paddle_pair_has_version(const Settings *settings);

bool paddle_pair_is_version(const char *typed);

/* The old Interpreter and the new. It fills in whichever of the two the settings lack, and then
 * says what it chose. `pinned` is the version that the project asks for, or NULL. What --with names
 * goes into the environments that are made. */
GPtrArray *paddle_pair_choose(Settings *settings, const char *pinned, GError **error);
