/* `why` over a range of releases, or over a series of interpreters. */
#pragma once

#include "record/settings.h"

/* Whether the settings name a range, or three Paddles or more. */
bool why_should_bisect(const Settings *settings);

/* Returns the exit status. */
int why_bisect(const Settings *settings, int runs);
