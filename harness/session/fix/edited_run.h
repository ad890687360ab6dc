/* Runs the project with a draft's edits on both Paddles, against the old one without them. */
#pragma once

#include "session/fix/drafts.h"

/* The faults of a run, apart from those that are benign, as an array of Fault. Without a draft, it
 * has the suspects too. */
GPtrArray *faults_of(const Results *results, const EditDraft *draft);

/* Adds the interned cases that agree on the new Paddle in all its columns. */
void add_green_cases(const Results *results, GHashTable *green);

/* `first` is the session of the run without edits, which gets a new runner. The record goes into
 * `folder`. NULL unless that session is still sound. */
Results *edited_run(Session *first, const EditDraft *draft, const char *folder);

/* The same as faults_of, for the old Paddle with the edits. */
GPtrArray *faults_on_old_paddle(Results *results, const EditDraft *draft);
