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
