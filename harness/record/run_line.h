/* A run's description as JSON, in the record and in the store. docs/results.md has the keys. */
#pragma once

#include "record/run_info.h"

#define RECORD_FORMAT 1

json_t *run_line_write(const RunInfo *info);

/* From the line of any release. */
RunInfo run_line_read(const json_t *stored);
