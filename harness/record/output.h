/* The output folder may hold the user's files too. A file there is replaced or removed only if its
 * content, or that of a file written with it, proves that irmatrix wrote it. Names are relative to
 * the folder. */
#pragma once

#include "base/error.h"

#define RECORD_NAME "results.jsonl"
#define PATCH_NAME "upgrade.patch"
#define PATCH_MARK "Written by irmatrix upgrade"
#define TIMINGS_NAME "timings.jsonl"

bool output_is_own(const char *folder, const char *name);

/* Fails if there is a file of the user's at this name, or anywhere below it. */
bool output_check(const char *folder, const char *name, GError **error);

/* Replaces the file, after that check. A negative length means NUL-terminated. */
bool output_write(const char *folder, const char *name, const char *text, gssize length,
                  GError **error);

/* Removes what the last run wrote, apart from the times and the store. If a file of the user's is
 * in the way of the next run, it fails and removes nothing. */
bool output_clear(const char *folder, GError **error);

/* Renames a file that cannot be read, to a name that is free. Returns that path, or NULL. */
char *output_set_aside(const char *path);
