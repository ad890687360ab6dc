/* The files that one run of a case wrote. driver/PROTOCOL.md has the driver's part of that. */
#pragma once

#include "base/json.h"

#include <stdint.h>

typedef struct {
    char *path; /* from the root, or from the case's temporary folder */
    bool is_temporary;
    bool is_removed; /* by the case itself, before it ended */
    bool is_log;     /* Python's logging opened it */
    uint64_t size;
    double when;   /* seconds since 1970 */
    char *content; /* a file that holds the same bytes, or NULL if none was kept */
    bool is_too_large;

    const char *file; /* interned and absolute: the project's code that wrote it, or NULL */
    int line;
} WrittenFile;

typedef struct {
    GPtrArray *files;  /* of WrittenFile */
    GPtrArray *inputs; /* the same for what it read of an earlier case's files */
    json_t *sites;     /* by path from the root */
    bool is_partial;   /* there were more files than are listed */
} Written;

/* From the driver's description, which may be NULL, and the folder of its copies. */
Written *written_new(const json_t *description, const char *folder);
void written_free(Written *written);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Written, written_free)

/* Adds a file of the working tree to `files` or to `inputs`. It replaces the last one if
 * that has the same path. */
void written_add(const Written *written, GPtrArray *list, const char *path, const char *content);
