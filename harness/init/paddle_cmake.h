/* Turns what a Paddle checkout's CMake files say of its tests into rules. */
#pragma once

#include "rules/test_index.h"

/* `definitions` are NAME=VALUE, on top of a Linux CPU build. Variables with the names in
 * `given_elsewhere` are passed over. Returns the paths, borrowed, of the files that ctest runs, and
 * adds those that it does not to `left_out`. */
GPtrArray *paddle_cmake_add_rules(GString *out, const TestIndex *tests, char **definitions,
                                  GPtrArray *given_elsewhere, GPtrArray *left_out);
