/* The --from and --to of `upgrade` and `scan`. */
#pragma once

#include "record/settings.h"

/* Whether irmatrix makes the environment of either. */
bool paddle_pair_has_version(const Settings *settings);

/* The old Interpreter and the new. What --with names goes into the environments that are made. */
GPtrArray *paddle_pair_choose(const Settings *settings, GError **error);
