/* The command with which the report of an upgrade ends. */
#pragma once

#include "record/results.h"

/* `typed` are the settings as the user gave them, and `status` is the upgrade's. */
void next_command_print(const Settings *typed, const Results *results, int status);
