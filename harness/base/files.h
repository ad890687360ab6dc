/* Files and paths. Every char * result is the caller's to free. */
#pragma once

#include "base/error.h"

#include <stdio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* The whole of a regular file, NUL-terminated; a file over `limit` bytes is refused. */
char *file_read(const char *path, size_t limit, size_t *length, GError **error);

/* Replaces the file atomically, keeping its permissions. A negative length means NUL-terminated. */
bool file_write(const char *path, const char *bytes, gssize length, GError **error);

bool folder_make(const char *path, GError **error);

/* The names in a folder, sorted by byte value; NULL if it cannot be read. */
GPtrArray *folder_names(const char *path, GError **error);

/* It marks a folder of the files that a column's cases wrote. */
#define KEPT_FILES_LIST ".irmatrix-kept"

/* Whether a search passes over this folder: hidden ones, caches, virtual environments, and those
 * with that mark. */
bool folder_is_skipped(const char *path);

/* An absolute `path` as seen from the absolute folder `base`, with ".." if it lies outside. */
char *path_relative(const char *path, const char *base);

/* Whether one absolute path is the other, or lies below it. */
bool path_is_within(const char *path, const char *folder);

/* The file's name without folder and extension. */
char *path_stem(const char *path);

/* An absolute path without any of its extensions: the FOLDER/NAME by which an import finds it. */
char *path_module(const char *path);
