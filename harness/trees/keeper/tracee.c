#include "trees/keeper/tracee.h"

#include <elf.h>
#include <errno.h>
#include <glib.h>
#include <limits.h>
#include <sys/ptrace.h>
#include <sys/uio.h>

typedef struct user_regs_struct Registers;

enum { RED_ZONE_BYTES = 128, PAGE_BYTES = 4096, USUAL_PATH_BYTES = 256 };

// clang-format off
#if defined(__x86_64__)
#define ARGUMENTS(r) {&(r).rdi, &(r).rsi, &(r).rdx, &(r).r10, &(r).r8, &(r).r9}
#define NUMBER(r) (r).orig_rax
#define RESULT(r) (r).rax
#define STACK(r) (r).rsp
#elif defined(__aarch64__)
#define ARGUMENTS(r) {(r).regs, (r).regs + 1, (r).regs + 2, (r).regs + 3, (r).regs + 4, (r).regs + 5}
#define NUMBER(r) (r).regs[8]
#define RESULT(r) (r).regs[0]
#define STACK(r) (r).sp
#endif
// clang-format on

static bool transfer(int request, pid_t thread, Registers *registers) {
    return ptrace(request, thread, NT_PRSTATUS, &(struct iovec){registers, sizeof *registers}) == 0;
}

static void begin_call(pid_t thread, Registers *registers, long number) {
#if defined(__aarch64__)
    ptrace(PTRACE_SETREGSET, thread, NT_ARM_SYSTEM_CALL, &(struct iovec){&number, sizeof(int)});
#else
    NUMBER(*registers) = number;
#endif
    transfer(PTRACE_SETREGSET, thread, registers);
}

bool tracee_load(Tracee *tracee, pid_t thread) {
    tracee->thread = thread;
    if (!transfer(PTRACE_GETREGSET, thread, &tracee->registers))
        return false;
    unsigned long long *arguments[] = ARGUMENTS(tracee->registers);
    for (int i = 0; i < CALL_ARGUMENTS; i++)
        tracee->arguments[i] = *arguments[i];
    tracee->number = (long)NUMBER(tracee->registers);
    tracee->free_stack = STACK(tracee->registers) - RED_ZONE_BYTES;
    return true;
}

void tracee_commit(const Tracee *tracee) {
    Registers registers = tracee->registers;
    unsigned long long *arguments[] = ARGUMENTS(registers);
    for (int i = 0; i < CALL_ARGUMENTS; i++)
        *arguments[i] = tracee->arguments[i];
    begin_call(tracee->thread, &registers, tracee->number);
}

void tracee_answer(const Tracee *tracee, long result) {
    Registers registers = tracee->registers;
    RESULT(registers) = result;
    begin_call(tracee->thread, &registers, -1);
}

long tracee_result(const Tracee *tracee) {
    Registers registers;
    return transfer(PTRACE_GETREGSET, tracee->thread, &registers) ? (long)RESULT(registers)
                                                                  : -ESRCH;
}

void tracee_restore(const Tracee *tracee, long result) {
    Registers registers = tracee->registers;
    RESULT(registers) = result;
    transfer(PTRACE_SETREGSET, tracee->thread, &registers);
}

/* Slow, but it can grow a stack, and containers that forbid process_vm_readv allow it. */
static bool copy_by_words(pid_t thread, Word address, char *bytes, size_t size, bool writes) {
    for (size_t done = 0; done < size;) {
        size_t offset = (address + done) % sizeof(long);
        size_t count = MIN(sizeof(long) - offset, size - done);
        Word aligned = address + done - offset;
        errno = 0;
        long word = ptrace(PTRACE_PEEKDATA, thread, aligned, NULL);
        if (errno)
            return false;
        char *part = (char *)&word + offset;
        memcpy(writes ? part : bytes + done, writes ? bytes + done : part, count);
        if (writes && ptrace(PTRACE_POKEDATA, thread, aligned, word) != 0)
            return false;
        done += count;
    }
    return true;
}

static bool copy(pid_t thread, Word address, void *bytes, size_t size, bool writes) {
    struct iovec here = {bytes, size};
    struct iovec there = {GSIZE_TO_POINTER(address), size};
    ssize_t done = (writes ? process_vm_writev : process_vm_readv)(thread, &here, 1, &there, 1, 0);
    return done == (ssize_t)size || copy_by_words(thread, address, bytes, size, writes);
}

bool tracee_read(const Tracee *tracee, Word address, void *bytes, size_t size) {
    return copy(tracee->thread, address, bytes, size, false);
}

bool tracee_write(const Tracee *tracee, Word address, const void *bytes, size_t size) {
    return copy(tracee->thread, address, (void *)bytes, size, true);
}

int tracee_read_path(const Tracee *tracee, Word address, char *path) {
    for (size_t done = 0, size; done < PATH_MAX; done += size) {
        size = MIN(PAGE_BYTES - (address + done) % PAGE_BYTES, USUAL_PATH_BYTES);
        size = MIN(size, PATH_MAX - done);
        if (!tracee_read(tracee, address + done, path + done, size))
            return EFAULT;
        if (memchr(path + done, '\0', size))
            return 0;
    }
    return ENAMETOOLONG;
}

Word tracee_push(Tracee *tracee, const void *bytes, size_t size) {
    tracee->free_stack = (tracee->free_stack - size) & ~(Word)15;
    return tracee_write(tracee, tracee->free_stack, bytes, size) ? tracee->free_stack : 0;
}
