/* Which paths a working tree covers: the root, its checkout, and what their links lead to. Paths
 * are absolute and have no links. Threads may use these functions without a lock. */
#pragma once

#include <stdbool.h>

/* `shown` is its path from the root, or NULL for a folder that all columns share. */
void areas_add(const char *folder, const char *shown);

/* Covers what a link of the project's leads to. */
void areas_add_link(const char *link);

bool areas_cover(const char *path);

/* A covered path as the user knows it, from the root. The caller frees it. */
char *areas_shown(const char *path);
