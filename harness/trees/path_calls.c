#include "trees/path_calls.h"

#include <errno.h>
#include <glib.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Calls that are newer than some headers have the same number everywhere. */
enum { IO_URING_SETUP = 425, OPENAT2 = 437, FACCESSAT2 = 439, FCHMODAT2 = 452, LAST_KNOWN = 462 };

#if defined(__x86_64__)
#define ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined(__aarch64__)
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#endif

#define AT .folder = 1, .path = 2

static const PathCall calls[] = {
    {SYS_openat, CALL_OPEN, AT, .flags = 3},
    {SYS_newfstatat, CALL_STAT, AT, .flags = 4, .other = 3},
    {SYS_statx, CALL_STATX, AT, .flags = 3, .other = 5},
    {SYS_getdents64, CALL_LIST, .folder = 1, .other = 2},
    {SYS_getcwd, CALL_GETCWD, .other = 1},
    {SYS_readlinkat, CALL_READLINK, AT, .other = 3, .stays_at_link = true},
    {SYS_faccessat, CALL_LOOK, AT},
    {FACCESSAT2, CALL_LOOK, AT, .flags = 4},
    {SYS_chdir, CALL_LOOK, .path = 1},
    {SYS_statfs, CALL_LOOK, .path = 1},
    {SYS_getxattr, CALL_LOOK, .path = 1},
    {SYS_lgetxattr, CALL_LOOK, .path = 1, .stays_at_link = true},
    {SYS_listxattr, CALL_LOOK, .path = 1},
    {SYS_llistxattr, CALL_LOOK, .path = 1, .stays_at_link = true},
    {SYS_inotify_add_watch, CALL_LOOK, .path = 2},
    {SYS_execve, CALL_EXEC, .path = 1, .other = 2},
    {SYS_execveat, CALL_EXEC, AT, .flags = 5, .other = 3},
    {SYS_mkdirat, CALL_CREATE, AT},
    {SYS_mknodat, CALL_CREATE, AT},
    {SYS_symlinkat, CALL_CREATE, .folder = 2, .path = 3},
    {SYS_unlinkat, CALL_UNLINK, AT, .flags = 3},
    {SYS_renameat, CALL_RENAME, AT, .other = 4},
    {SYS_renameat2, CALL_RENAME, AT, .flags = 5, .other = 4},
    {SYS_linkat, CALL_LINK, AT, .flags = 5, .other = 4},
    {SYS_truncate, CALL_CHANGE, .path = 1},
    {SYS_fchmodat, CALL_CHANGE, AT},
    {FCHMODAT2, CALL_CHANGE, AT, .flags = 4},
    {SYS_fchownat, CALL_CHANGE, AT, .flags = 5},
    {SYS_utimensat, CALL_CHANGE, AT, .flags = 4},
    {SYS_setxattr, CALL_CHANGE, .path = 1},
    {SYS_lsetxattr, CALL_CHANGE, .path = 1, .stays_at_link = true},
    {SYS_removexattr, CALL_CHANGE, .path = 1},
    {SYS_lremovexattr, CALL_CHANGE, .path = 1, .stays_at_link = true},
    {SYS_fchmod, CALL_CHANGE_OPEN, .folder = 1, .by_path = SYS_fchmodat},
    {SYS_fchown, CALL_CHANGE_OPEN, .folder = 1, .by_path = SYS_fchownat},
    {SYS_fsetxattr, CALL_CHANGE_OPEN, .folder = 1, .by_path = SYS_setxattr},
    {SYS_fremovexattr, CALL_CHANGE_OPEN, .folder = 1, .by_path = SYS_removexattr},
    {SYS_bind, CALL_BIND},
    {SYS_connect, CALL_CONNECT},
    {SYS_clone, CALL_CLONE, .flags = 1},
    {SYS_ptrace, CALL_PTRACE},
#ifdef SYS_open
    {SYS_open, CALL_OPEN, .path = 1, .flags = 2},
    {SYS_creat, CALL_CREAT, .path = 1},
    {SYS_stat, CALL_STAT, .path = 1, .other = 2},
    {SYS_lstat, CALL_STAT, .path = 1, .other = 2, .stays_at_link = true},
    {SYS_getdents, CALL_LIST, .folder = 1, .other = 2},
    {SYS_readlink, CALL_READLINK, .path = 1, .other = 2, .stays_at_link = true},
    {SYS_access, CALL_LOOK, .path = 1},
    {SYS_mkdir, CALL_CREATE, .path = 1},
    {SYS_mknod, CALL_CREATE, .path = 1},
    {SYS_symlink, CALL_CREATE, .path = 2},
    {SYS_unlink, CALL_UNLINK, .path = 1},
    {SYS_rmdir, CALL_RMDIR, .path = 1},
    {SYS_rename, CALL_RENAME, .path = 1, .other = 2},
    {SYS_link, CALL_LINK, .path = 1, .other = 2},
    {SYS_chmod, CALL_CHANGE, .path = 1},
    {SYS_chown, CALL_CHANGE, .path = 1},
    {SYS_lchown, CALL_CHANGE, .path = 1, .stays_at_link = true},
    {SYS_utime, CALL_CHANGE, .path = 1},
    {SYS_utimes, CALL_CHANGE, .path = 1},
    {SYS_futimesat, CALL_CHANGE, AT},
#endif
};

const PathCall *path_call(long number) {
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        if (calls[i].number == number)
            return &calls[i];
    return NULL;
}

bool path_call_only_looks(const PathCall *call) {
    CallKind kind = call->kind;
    return kind == CALL_LOOK || kind == CALL_STAT || kind == CALL_STATX || kind == CALL_READLINK ||
           kind == CALL_GETCWD || kind == CALL_LIST || kind == CALL_EXEC || kind == CALL_CONNECT;
}

typedef struct {
    struct sock_filter code[8 * G_N_ELEMENTS(calls)];
    unsigned short length;
} Filter;

static void emit(Filter *filter, int operation, unsigned operand, int if_true, int if_false) {
    filter->code[filter->length++] = (struct sock_filter){operation, if_true, if_false, operand};
}

static void return_if(Filter *filter, int comparison, unsigned operand, unsigned action) {
    emit(filter, BPF_JMP | comparison, operand, 0, 1);
    emit(filter, BPF_RET, action, 0, 0);
}

static void load(Filter *filter, size_t offset) {
    emit(filter, BPF_LD | BPF_W | BPF_ABS, offset, 0, 0);
}

static void load_argument(Filter *filter, int place) {
    load(filter, offsetof(struct seccomp_data, args) + (place - 1) * sizeof(__u64));
}

static void decide_by_flag(Filter *filter, const PathCall *call, unsigned flag, bool stops_if_set) {
    emit(filter, BPF_JMP | BPF_JEQ, call->number, 0, 4);
    load_argument(filter, call->flags);
    return_if(filter, BPF_JSET, flag, stops_if_set ? SECCOMP_RET_TRACE : SECCOMP_RET_ALLOW);
    emit(filter, BPF_RET, stops_if_set ? SECCOMP_RET_ALLOW : SECCOMP_RET_TRACE, 0, 0);
}

static void spare_the_tracer(Filter *filter) {
    emit(filter, BPF_JMP | BPF_JEQ, SYS_openat, 0, 7);
    load_argument(filter, 3);
    emit(filter, BPF_JMP | BPF_JSET, O_CREAT, 0, 4);
    load_argument(filter, 4);
    emit(filter, BPF_ALU | BPF_AND, ~0xffffU, 0, 0);
    return_if(filter, BPF_JEQ, MODE_OUTSIDE_TREES, SECCOMP_RET_ALLOW);
    load(filter, offsetof(struct seccomp_data, nr));
}

/* What could reach a file unseen fails as on an older kernel, which programs are ready for. */
static void build(Filter *filter, bool only_writes) {
    const unsigned missing = SECCOMP_RET_ERRNO | ENOSYS;
    load(filter, offsetof(struct seccomp_data, arch));
    emit(filter, BPF_JMP | BPF_JEQ, ARCHITECTURE, 1, 0);
    emit(filter, BPF_RET, SECCOMP_RET_KILL, 0, 0);
    load(filter, offsetof(struct seccomp_data, nr));
    spare_the_tracer(filter);
    for (const PathCall *call = calls; call < calls + G_N_ELEMENTS(calls); call++) {
        if (only_writes && path_call_only_looks(call))
            continue;
        if (only_writes && call->kind == CALL_OPEN)
            decide_by_flag(filter, call, WRITING_FLAGS, true);
        else if (call->kind == CALL_CLONE)
            decide_by_flag(filter, call, CLONE_UNTRACED, true);
        else if ((call->kind == CALL_STAT || call->kind == CALL_STATX) && call->flags)
            decide_by_flag(filter, call, AT_EMPTY_PATH, false); /* that is how libc does fstat */
        else
            return_if(filter, BPF_JEQ, call->number, SECCOMP_RET_TRACE);
    }
    return_if(filter, BPF_JEQ, IO_URING_SETUP, missing);
    return_if(filter, BPF_JEQ, OPENAT2, missing);
    return_if(filter, BPF_JGT, LAST_KNOWN, missing);
    emit(filter, BPF_RET, SECCOMP_RET_ALLOW, 0, 0);
}

static bool install(const struct sock_fprog *program) {
    /* Older kernels otherwise turn on defences against speculation, which slow all code down. */
    enum { ALLOW_SPECULATION = 1 << 2 };
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, ALLOW_SPECULATION, program) == 0 ||
           syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, program) == 0;
}

bool path_calls_stop_here(bool only_writes) {
    Filter filter = {0};
    build(&filter, only_writes);
    struct sock_fprog program = {filter.length, filter.code};
    return install(&program) || (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && install(&program));
}
