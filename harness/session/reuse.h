/* Which test files need not run again, because nothing that they depend on has changed. */
#pragma once

#include "reuse/decisions.h"
#include "runner/recorder.h"

typedef struct Reuse Reuse;

/* Divides `files`, which it borrows, into those to run and those to carry over. */
Reuse *reuse_new(const Plan *plan, const GPtrArray *files, ReusePolicy policy);
void reuse_free(Reuse *reuse);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reuse, reuse_free)

/* Of TestFile, borrowed. */
const GPtrArray *reuse_files_to_run(const Reuse *reuse);

/* As RunInfo.changed; NULL under REUSE_NOTHING. */
char **reuse_reasons(const Reuse *reuse);

/* Before the run: puts the other files' cells into the results and the record. */
bool reuse_begin(Reuse *reuse, ResultSinks sinks, GError **error);

/* After it: takes over a table with a Trace for the path of each file that was traced. */
void reuse_take_traces(Reuse *reuse, GHashTable *traces);
GHashTable *reuse_traces(const Reuse *reuse);

/* Once the cells are final: stores them with what they depended on. */
void reuse_keep(Reuse *reuse, const Results *results);
