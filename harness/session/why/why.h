/* Finds out why the one cell that the settings name is red, and prints the answer. */
#pragma once

#include "record/settings.h"

/* `runs` is how often to look for a flake. Returns the exit status. */
int why_start(Settings settings, int runs);

/* For why_start: whether the settings name a range, or three Paddles or more. */
bool why_should_bisect(const Settings *settings);

int why_bisect(const Settings *settings, int runs);
