/* Finds the lines of Python files and notebooks that a new Paddle would break, without running
 * them. */
#pragma once

#include "base/error.h"
#include "base/json.h"

typedef struct {
    GPtrArray *suspects; /* a list of findings */
    json_t *shims;       /* for experiments that undo what it found; only the driver reads them */
    json_t *calls;       /* as Results.source_calls */
    guint skipped;       /* files that cannot be read, which it names on standard error */
} SourceScan;

/* `pair` is the old Interpreter and the new, and `paths` are files or folders as typed. */
bool source_scan(const GPtrArray *pair, char **paths, SourceScan *scan, GError **error);

void source_scan_clear(SourceScan *scan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SourceScan, source_scan_clear)
