/* A reaper starts one child at a time and ends all that the child leaves behind, even if the
 * runner is killed. This part needs libc only: the Python driver loads it through ctypes. */
#pragma once

#include <stddef.h>
#include <sys/types.h>

/* One packet to the runner: first from the child as it starts, then from the reaper at its end. */
typedef struct {
    enum { REAPER_STARTED, REAPER_ENDED } kind;
    pid_t child;
    pid_t reaper;
    int status;       /* as from waitpid */
    char leaked[112]; /* names of the descendants that had to be killed */
} ReaperMessage;

/* Makes this process the one that orphaned descendants are handed to. */
void reaper_begin(void);

/* In the new child: starts a session, tells the runner, and takes `output` as descriptors 1 and 2.
 * It is safe after vfork. */
void reaper_enter_child(int runner, int output);

/* Waits for the child, sweeps, and tells the runner. If the runner hangs up first, it sweeps and
 * exits, removing `scratch` once the runner is gone. */
void reaper_watch(int runner, pid_t child, const char *scratch);
