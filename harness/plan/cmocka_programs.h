/* Recognises cmocka programs and their sources. Paths are absolute. */
#pragma once

#include <stdbool.h>

bool cmocka_is_program(const char *path);
bool cmocka_is_source(const char *path);

/* The program that was built from a C source: beside it, or at the same place under build/. NULL if
 * there is none. The caller frees it. */
char *cmocka_find_program(const char *source);
