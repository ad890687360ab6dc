/* The names that a test file's cases can have, read from its source. */
#pragma once

#include <glib.h>

/* Sorted strings: each test function, and each pairing of a class with a test method. NULL if the
 * source may have cases that it does not spell out, such as inherited or generated ones. */
GPtrArray *case_names_possible(const char *source);
