/* What the sources in a Paddle checkout show. Nothing is imported or executed. */
#pragma once

#include "rules/test_index.h"

/* The paths, borrowed, of the tests under test/ that use a class of the module `base`, themselves
 * or through what they import from another file. `classes` is a regular expression. */
GPtrArray *paddle_tests_using(const TestIndex *tests, const char *classes, const char *base);

/* The same for the tests that may have a case for unittest. */
GPtrArray *paddle_tests_with_cases(const TestIndex *tests);

/* The set of names that the build may give to a test: the words of its CMake files, and the stems
 * of C++ sources. */
GHashTable *paddle_build_names(void);

/* `definitions` are NAME=VALUE, on top of a Linux CPU build. Variables with the names in
 * `given_elsewhere` are passed over. Returns the paths, borrowed, of the files that ctest runs, and
 * adds those that it does not to `left_out`. */
GPtrArray *paddle_cmake_add_rules(GString *out, const TestIndex *tests, char **definitions,
                                  GPtrArray *given_elsewhere, GPtrArray *left_out);
