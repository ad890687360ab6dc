/* This process's children. Needs libc only, so that the reaper can link it. */
#pragma once

#include <stddef.h>
#include <sys/types.h>

/* Fills `children` with up to `most` of them, and returns how many. */
size_t processes_children(pid_t *children, size_t most);

/* Kills and reaps every child but the spared ones, and the orphans that this makes ours, until none
 * is left. The caller must be a subreaper. `names` gets those that were still running. */
void processes_sweep(const pid_t *spared, size_t spared_count, char *names, size_t size);
