/* One supervised process: its temporary folder, its output, its time limit and its end. */
#pragma once

#include "runner/process/pool.h"
#include "trees/visit.h"

#include <signal.h>

typedef struct Child Child;

typedef struct {
    bool started;
    bool timed_out;
    int status;         /* as from waitpid */
    const char *leaked; /* names of the descendants that had to be killed, or "" */
} ChildEnd;

/* Called from the main loop, once; it may free the child. */
typedef void ChildEnded(void *data, const ChildEnd *end);

Child *child_new(Pool *pool, ChildEnded *on_end, void *data, GError **error);
void child_free(Child *child);

/* Its private TMPDIR. With a suffix added, also the path of a file that passes to or from it. */
const char *child_folder(const Child *child);

/* Hands the request to a reaper for the spec. The time limit runs from the real start. */
bool child_start(Child *child, const ProcessSpec *spec, const GString *request, double seconds,
                 GError **error);

/* Starts it on the runner's own terminal, without a reaper or a time limit. */
bool child_start_in_foreground(Child *child, const char *folder, char **argv, char **environment,
                               Visit *visit, GError **error);

/* From now on, in place of the last limit. */
void child_set_limit(Child *child, double seconds);

/* Sends TERM and, a moment later, KILL; with `at_once`, KILL now. */
void child_stop(Child *child, bool at_once);

/* Whether it has been stopped or has run out of time, so that what it says no longer counts. */
bool child_is_stopping(const Child *child);

/* All that it has written since the last call. The caller frees it. */
GString *child_take_output(Child *child);
void child_add_output(Child *child, const GString *output);

/* Seconds since its real start. */
double child_seconds(const Child *child);
