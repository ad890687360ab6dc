/* A run as the user sees it: status lines, the record, the summary and the reports. */
#pragma once

#include "record/merge.h"
#include "session/reuse.h"
#include "session/session.h"

/* Runs those of the files that cannot be reused, and returns the exit status. The results stay in
 * the session. */
int recorded_run(Session *session, RunInfo info, const GPtrArray *files, Reuse *reuse);

/* Writes the parts as one run in `folder`, shows it, and returns the exit status. */
int recorded_merge(MergeInputs *parts, const RunInfo *info, const char *folder);
