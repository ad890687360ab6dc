/* Stands in front of the functions of libc through which a process gets its inputs.
 *
 * They all take at most six integers or pointers, which 64-bit Linux passes in registers. So one
 * form of wrapper serves them all, whatever the headers call them. */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include "inputs/tracer/python_hooks.h"

typedef void *Function(void *, void *, void *, void *, void *, void *);

#define NUMBER(word) ((int)(intptr_t)(word))

/* Since glibc 2.33, the old __xstat and its kin can be found only by their version. */
static Function *find_real(const char *name) {
    static const char *const versions[] = {"GLIBC_2.2.5", "GLIBC_2.4", "GLIBC_2.17"};
    int saved = errno;
    void *real = dlsym(RTLD_NEXT, name);
    for (size_t i = 0; !real && i < sizeof versions / sizeof *versions; i++)
        real = dlvsym(RTLD_NEXT, name, versions[i]);
    errno = saved;
    return (Function *)real;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `before` and `after` are statements
#define HOOK(name, before, after)                                                                  \
    static Function *real_##name;                                                                  \
    EXPORTED Function hook_##name __asm__(#name);                                                  \
    void *hook_##name(void *a, void *b, void *c, void *d, void *e, void *f) {                      \
        real_##name = real_##name ? real_##name : find_real(#name);                                \
        before;                                                                                    \
        void *result = real_##name(a, b, c, d, e, f);                                              \
        after;                                                                                     \
        return result;                                                                             \
    }
// NOLINTEND(bugprone-macro-parentheses)

static void note_open(int folder, const char *path, int flags, int descriptor) {
    bool writes = (flags & O_ACCMODE) != O_RDONLY;
    bool keeps_content = !(flags & (O_TRUNC | O_EXCL));
    if (descriptor < 0 || (flags & (O_DIRECTORY | O_PATH))) {
        if (!writes)
            event_log_path(EVENT_PROBE, folder, path);
        return;
    }
    if ((flags & O_ACCMODE) != O_WRONLY && keeps_content &&
        (!writes || lseek(descriptor, 0, SEEK_DATA) == 0)) {
        event_log_path(EVENT_READ, folder, path);
        event_log_target(descriptor);
    } else if (keeps_content) {
        event_log_path(EVENT_PROBE, folder, path);
    }
    if (writes)
        event_log_path(EVENT_WRITE, folder, path);
}

static void note_fopen(const char *path, const char *mode, FILE *stream) {
    int access = strchr(mode, '+') ? O_RDWR : *mode == 'r' ? O_RDONLY : O_WRONLY;
    int flags = *mode == 'w' ? access | O_TRUNC : *mode == 'a' ? O_WRONLY : access;
    note_open(AT_FDCWD, path, flags, stream ? fileno(stream) : -1);
}

#define OPENS(name) HOOK(name, , note_open(AT_FDCWD, a, NUMBER(b), NUMBER(result)))
#define OPENS_AT(name) HOOK(name, , note_open(NUMBER(a), b, NUMBER(c), NUMBER(result)))
#define FOPENS(name) HOOK(name, , note_fopen(a, b, result))
#define PROBES(name, folder, path)                                                                 \
    HOOK(name, ,                                                                                   \
         if (NUMBER(result) >= 0 || errno != EFAULT) event_log_path(EVENT_PROBE, folder, path))
#define WRITES(name, folder, path)                                                                 \
    HOOK(name, , if (NUMBER(result) >= 0) event_log_path(EVENT_WRITE, folder, path))

static void note_move(int from_folder, const char *from, int to_folder, const char *to,
                      bool removes) {
    event_log_path(EVENT_READ, from_folder, from);
    event_log_path(EVENT_WRITE, to_folder, to);
    if (removes)
        event_log_path(EVENT_WRITE, from_folder, from);
}

#define MOVES(name, ...) HOOK(name, , if (NUMBER(result) == 0) note_move(__VA_ARGS__))

static void note_connection(const struct sockaddr *address) {
    const char *path = ((const struct sockaddr_un *)address)->sun_path;
    const char *temporary = variable_value("TMPDIR");
    if (address->sa_family == AF_INET || address->sa_family == AF_INET6)
        event_log_once(EVENT_OBSTACLE, 0, "it uses the network");
    else if (address->sa_family == AF_UNIX && *path &&
             !(temporary && strncmp(path, temporary, strlen(temporary)) == 0))
        event_log_once(EVENT_OBSTACLE, 0, "it talks to a server");
}

/* ctypes runs ldconfig, which is linked statically and reads only its cache. */
static bool note_exec(const char *program) {
    const char *name = strrchr(program, '/');
    if (name && strcmp(name, "/ldconfig") == 0) {
        event_log_path(EVENT_READ, AT_FDCWD, "/etc/ld.so.cache");
        return false;
    }
    python_hooks_flush();
    event_log_once(EVENT_VARIABLE, 0, "*"); /* a shell reads them without getenv */
    if (name)
        event_log_path(EVENT_PROBE, AT_FDCWD, program);
    event_log_write(EVENT_EXEC, 0, "");
    return true;
}

#define STARTS(name, program, has_failed)                                                          \
    HOOK(name, bool is_counted = note_exec(program),                                               \
         if (is_counted && (has_failed)) event_log_write(EVENT_STARTED, 0, ""))

// clang-format off
OPENS(open) OPENS(open64) OPENS(__open_2) OPENS(__open64_2)
OPENS_AT(openat) OPENS_AT(openat64) OPENS_AT(__openat_2) OPENS_AT(__openat64_2)
FOPENS(fopen) FOPENS(fopen64) FOPENS(freopen) FOPENS(freopen64)

PROBES(stat, AT_FDCWD, a) PROBES(stat64, AT_FDCWD, a)
PROBES(lstat, AT_FDCWD, a) PROBES(lstat64, AT_FDCWD, a)
PROBES(__xstat, AT_FDCWD, b) PROBES(__xstat64, AT_FDCWD, b)
PROBES(__lxstat, AT_FDCWD, b) PROBES(__lxstat64, AT_FDCWD, b)
PROBES(fstatat, NUMBER(a), b) PROBES(fstatat64, NUMBER(a), b) PROBES(statx, NUMBER(a), b)
PROBES(__fxstatat, NUMBER(b), c) PROBES(__fxstatat64, NUMBER(b), c)
PROBES(access, AT_FDCWD, a) PROBES(eaccess, AT_FDCWD, a) PROBES(euidaccess, AT_FDCWD, a)
PROBES(faccessat, NUMBER(a), b) PROBES(chdir, AT_FDCWD, result ? a : ".")

HOOK(opendir, event_log_path(EVENT_LISTING, AT_FDCWD, a), )
HOOK(scandir, event_log_path(EVENT_LISTING, AT_FDCWD, a), )
HOOK(scandir64, event_log_path(EVENT_LISTING, AT_FDCWD, a), )
HOOK(fdopendir, event_log_path(EVENT_LISTING, NUMBER(a), "."), )
HOOK(getcwd, event_log_once(EVENT_WORKING_FOLDER, 0, ""), )

WRITES(creat, AT_FDCWD, a) WRITES(creat64, AT_FDCWD, a)
WRITES(mkdir, AT_FDCWD, a) WRITES(mkdirat, NUMBER(a), b) WRITES(rmdir, AT_FDCWD, a)
WRITES(unlink, AT_FDCWD, a) WRITES(unlinkat, NUMBER(a), b) WRITES(remove, AT_FDCWD, a)
WRITES(symlink, AT_FDCWD, b) WRITES(symlinkat, NUMBER(b), c)
WRITES(mkstemp, AT_FDCWD, a) WRITES(mkstemp64, AT_FDCWD, a)
MOVES(rename, AT_FDCWD, a, AT_FDCWD, b, true) MOVES(link, AT_FDCWD, a, AT_FDCWD, b, false)
MOVES(renameat, NUMBER(a), b, NUMBER(c), d, true) MOVES(renameat2, NUMBER(a), b, NUMBER(c), d, true)
MOVES(linkat, NUMBER(a), b, NUMBER(c), d, false)

HOOK(connect, , if (NUMBER(result) == 0 || errno != EFAULT) note_connection(b))
HOOK(getaddrinfo, event_log_once(EVENT_OBSTACLE, 0, "it uses the network"), )
/* These list folders through calls inside libc, which no hook sees. */
HOOK(nftw, event_log_once(EVENT_OBSTACLE, 0, "it calls nftw"), )
HOOK(nftw64, event_log_once(EVENT_OBSTACLE, 0, "it calls nftw"), )
HOOK(glob, event_log_once(EVENT_OBSTACLE, 0, "it calls libc's glob"), )
HOOK(glob64, event_log_once(EVENT_OBSTACLE, 0, "it calls libc's glob"), )

STARTS(execve, a, true) STARTS(execv, a, true) STARTS(execvp, a, true) STARTS(execvpe, a, true)
STARTS(posix_spawn, b, NUMBER(result)) STARTS(posix_spawnp, b, NUMBER(result))
STARTS(system, "/bin/sh", NUMBER(result) == -1) STARTS(popen, "/bin/sh", !result)
HOOK(_exit, python_hooks_flush(), )
    // clang-format on

    /* Allocators call this before dlsym can work. */
    EXPORTED char *hook_getenv(const char *name) __asm__("getenv");
char *hook_getenv(const char *name) {
    event_log_once(EVENT_VARIABLE, 0, name);
    return variable_value(name);
}

EXPORTED char *hook_secure_getenv(const char *name) __asm__("secure_getenv");
char *hook_secure_getenv(const char *name) {
    return getauxval(AT_SECURE) ? NULL : hook_getenv(name);
}

__attribute__((constructor)) static void on_start(void) {
    /* dlsym is not safe after a fork or in a signal handler, which is where these are called. */
    real_execve = find_real("execve");
    real_execv = find_real("execv");
    real_execvp = find_real("execvp");
    real__exit = find_real("_exit");
    real_open = find_real("open");
    real_open64 = find_real("open64");
    real_chdir = find_real("chdir");
    event_log_write(EVENT_STARTED, 0, "");
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel hands the path over as a number
    event_log_path(EVENT_READ, AT_FDCWD, (const char *)getauxval(AT_EXECFN));
    event_log_libraries();
}

__attribute__((destructor)) static void on_exit_of_process(void) {
    python_hooks_flush();
    event_log_libraries();
}
