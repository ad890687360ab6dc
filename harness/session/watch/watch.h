/* Runs again what each save affects, until a signal comes. */
#pragma once

#include "record/settings.h"

/* Returns the exit status. */
int watch_start(Settings settings);
