/* The condition of an if() or elseif(). */
#pragma once

#include "init/cmake/variables.h"

/* Whether a constant such as ON, 1 or NO is true. */
bool cmake_is_true(const char *value);

/* Returns false if the condition cannot be read. `tests` has the names of the tests so far. */
bool cmake_condition(const CmakeScope *scope, const CmakeCommand *command, GHashTable *tests,
                     bool *holds);
