#pragma once

#include "record/results.h"

/* Reads a record; `path` is the file or its folder. A last line that was cut short is left out.
 * timings.jsonl has the same form, with "file" lines only. */
Results *results_read(const char *path, GError **error);

/* The folder that the record's "log" paths are relative to. The caller frees it. */
char *results_folder(const char *path);
