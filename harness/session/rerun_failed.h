/* --failed and --still-failing. */
#pragma once

#include "plan/last_failed.h"

/* Narrows the settings to the red and unfinished cells, in the columns that they ran in. */
LastFailed *rerun_failed_choose(Settings *settings, GError **error);
