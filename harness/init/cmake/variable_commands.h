/* The CMake commands that compute variables: set, list, string, file and a few more. */
#pragma once

#include "init/cmake/variables.h"

bool cmake_is_computing(const char *command);

/* Returns false for a form of the command that it does not know. */
bool cmake_compute(CmakeScope *scope, const char *command, GPtrArray *words);
