/* The registers and memory of a thread that is stopped at a system call. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>
#include <sys/user.h>

typedef unsigned long Word;

enum { CALL_ARGUMENTS = 6 };

typedef struct {
    pid_t thread;
    long number;
    Word arguments[CALL_ARGUMENTS]; /* changes take effect with tracee_commit */

    /* Private. */
    struct user_regs_struct registers; /* as they were when the call began */
    Word free_stack;
} Tracee;

bool tracee_load(Tracee *tracee, pid_t thread);
void tracee_commit(const Tracee *tracee);

/* The call is not made, and has this result. */
void tracee_answer(const Tracee *tracee, long result);

/* At the end of a call that was changed. Programs count on their registers being kept. */
long tracee_result(const Tracee *tracee);
void tracee_restore(const Tracee *tracee, long result);

bool tracee_read(const Tracee *tracee, Word address, void *bytes, size_t size);
bool tracee_write(const Tracee *tracee, Word address, const void *bytes, size_t size);

/* Into a buffer of PATH_MAX. Returns 0 or an errno. */
int tracee_read_path(const Tracee *tracee, Word address, char *path);

/* Copies the bytes to below its stack. Returns their address, or 0, at which the call will fail. */
Word tracee_push(Tracee *tracee, const void *bytes, size_t size);
