/* A keeper starts one child at a time and ends all that the child leaves behind, even if the
 * runner is killed. This part needs libc only: the Python driver loads it through ctypes. */
#pragma once

#include <stddef.h>
#include <sys/types.h>

/* One packet to the runner: first from the child as it starts, then from the keeper at its end. */
typedef struct {
    enum { KEEPER_STARTED, KEEPER_ENDED } kind;
    pid_t child;
    pid_t keeper;
    int status;       /* as from waitpid */
    char leaked[112]; /* names of the descendants that had to be killed */
} KeeperNote;

/* Makes this process the one that orphaned descendants are handed to. */
void keeper_begin(void);

/* In the new child: starts a session, tells the runner, and takes `output` as descriptors 1 and 2.
 * It is safe after vfork. */
void keeper_enter_child(int runner, int output);

/* Waits for the child, sweeps, and tells the runner. If the runner hangs up first, it sweeps and
 * exits, removing `scratch` once the runner is gone. */
void keeper_watch(int runner, pid_t child, const char *scratch);
