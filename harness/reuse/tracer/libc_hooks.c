/* Stands in front of the functions of libc through which a process gets its inputs.
 *
 * They all take at most six integers or pointers, which 64-bit Linux passes in registers. So one
 * form of wrapper serves them all, whatever the headers call them.
 *
 * A hook only observes. It leaves errno, offsets and times as they were, and reads an argument only
 * once the kernel has shown that it can be read. */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include "reuse/tracer/python_hooks.h"

typedef void *Function(void *, void *, void *, void *, void *, void *);

#define NUMBER(word) ((int)(intptr_t)(word))

static void *find_version(const char *name, const char *one, const char *other) {
    void *found = dlvsym(RTLD_NEXT, name, one);
    return found ? found : dlvsym(RTLD_NEXT, name, other);
}

/* Since glibc 2.33, the old __xstat and its kin can be found only by their version. And dlsym of an
 * older glibc gives the first nftw, realpath and posix_spawn, which do not behave as today's. */
static Function *find_real(const char *name) {
    int saved = errno;
    void *real = dlsym(RTLD_NEXT, name);
    void *first = find_version(name, "GLIBC_2.2.5", "GLIBC_2.17");
    if (!real || real == first) {
        void *newer = find_version(name, "GLIBC_2.3.3", "GLIBC_2.15");
        newer = newer ? newer : dlvsym(RTLD_NEXT, name, "GLIBC_2.3");
        real = newer ? newer : first;
    }
    if (!real)
        real = dlvsym(RTLD_NEXT, name, "GLIBC_2.4");
    dlerror(); /* or the program would be told of this search */
    errno = saved;
    return (Function *)real;
}

/* The real function is found at the start, since dlsym clears dlerror, and is not safe after a fork
 * or in a signal handler. Only another library's constructor can come sooner. */
// NOLINTBEGIN(bugprone-macro-parentheses): `before` and `after` are statements
#define HOOK(name, before, after)                                                                  \
    static Function *real_##name;                                                                  \
    __attribute__((constructor)) static void find_##name(void) {                                   \
        real_##name = find_real(#name);                                                            \
    }                                                                                              \
    EXPORTED Function hook_##name __asm__(#name);                                                  \
    void *hook_##name(void *a, void *b, void *c, void *d, void *e, void *f) {                      \
        if (!real_##name)                                                                          \
            find_##name();                                                                         \
        before;                                                                                    \
        void *result = real_##name(a, b, c, d, e, f);                                              \
        int error = errno;                                                                         \
        after;                                                                                     \
        errno = error;                                                                             \
        return result;                                                                             \
    }
// NOLINTEND(bugprone-macro-parentheses)

/* With these errors, the kernel may not have read the pointer, or not to its end. */
static bool was_read(int result) {
    return result >= 0 || (errno != EFAULT && errno != EINVAL && errno != ENAMETOOLONG &&
                           errno != EBADF && errno != ENOTSOCK && errno != ENOSYS);
}

static void note_probe(int folder, const char *path, bool stops_at_link, int result) {
    if (was_read(result))
        event_log_path(stops_at_link ? EVENT_LINK_PROBE : EVENT_PROBE, folder, path);
}

/* For a call that may change what is there, or where a relative path leads. */
static void note_before(TraceEvent event, int folder, const char *path) {
    int saved = errno;
    struct stat status;
    if (event_log_is_on() &&
        was_read((int)syscall(SYS_newfstatat, folder, path, &status, AT_SYMLINK_NOFOLLOW)))
        event_log_path(event, folder, path);
    errno = saved;
}

static bool has_content(int descriptor) {
    struct stat status;
    return syscall(SYS_fstat, descriptor, &status) == 0 && status.st_size > 0;
}

static void note_open(int folder, const char *path, int flags, int descriptor) {
    int access = flags & O_ACCMODE;
    if (descriptor < 0 || (flags & (O_DIRECTORY | O_PATH))) {
        note_probe(folder, path, flags & O_NOFOLLOW, descriptor);
        if (descriptor >= 0 || (access != O_RDONLY && errno == ENOENT))
            event_log_path(EVENT_RESOLVED, folder, path);
        return;
    }
    bool keeps_content = !(flags & (O_TRUNC | O_EXCL));
    if (keeps_content && (access == O_RDONLY || (access == O_RDWR && has_content(descriptor)))) {
        event_log_path(EVENT_READ, folder, path);
        event_log_path(EVENT_READ, descriptor, "");
    } else if ((keeps_content && access == O_RDWR) || !(flags & O_CREAT)) {
        event_log_path(EVENT_PROBE, folder, path);
    }
    if (access != O_RDONLY)
        event_log_path(keeps_content && access == O_WRONLY ? EVENT_APPEND : EVENT_WRITE, folder,
                       path);
}

static void note_exclusive(int folder, const char *path, bool is_exclusive) {
    if (is_exclusive)
        note_before(EVENT_LINK_PROBE, folder, path);
}

static void note_fopen(const char *path, const char *mode, FILE *stream) {
    int access = strchr(mode, '+') ? O_RDWR : *mode == 'r' ? O_RDONLY : O_WRONLY;
    int flags = access | (*mode == 'w' ? O_CREAT | O_TRUNC : *mode == 'a' ? O_CREAT : 0);
    note_open(AT_FDCWD, path, flags, stream ? fileno(stream) : -1);
}

#define OPENS_IN(name, folder, path, flags)                                                        \
    HOOK(name, note_exclusive(folder, path, NUMBER(flags) & O_EXCL),                               \
         note_open(folder, path, NUMBER(flags), NUMBER(result)))
#define OPENS(name) OPENS_IN(name, AT_FDCWD, a, b)
#define OPENS_AT(name) OPENS_IN(name, NUMBER(a), b, c)
#define FOPENS(name)                                                                               \
    HOOK(name, note_exclusive(AT_FDCWD, a, strchr(b, 'x')), note_fopen(a, b, result))
#define PROBES(name, path) HOOK(name, , note_probe(AT_FDCWD, path, false, NUMBER(result)))
#define PROBES_LINK(name, path) HOOK(name, , note_probe(AT_FDCWD, path, true, NUMBER(result)))
#define PROBES_AT(name, folder, path, flags)                                                       \
    HOOK(name, ,                                                                                   \
         note_probe(NUMBER(folder), path, NUMBER(flags) & AT_SYMLINK_NOFOLLOW, NUMBER(result)))
#define WRITES(name, folder, path)                                                                 \
    HOOK(name, , if (NUMBER(result) >= 0) event_log_path(EVENT_WRITE, folder, path))

/* Whether one of these works depends on what is there. */
#define ALTERS(name, folder, path)                                                                 \
    HOOK(name, note_before(EVENT_LINK_PROBE, folder, path),                                        \
         if (NUMBER(result) >= 0) event_log_path(EVENT_WRITE, folder, path))
#define MAKES_FOLDER(name) HOOK(name, , if (result) event_log_path(EVENT_WRITE, AT_FDCWD, a))
#define RESOLVES(name, folder, path) HOOK(name, note_before(EVENT_RESOLVED, folder, path), )
#define LISTS(name, folder, path) HOOK(name, note_before(EVENT_LISTING, folder, path), )
#define ESCAPES(name) HOOK(name, event_log_once(EVENT_OBSTACLE, 0, "it calls libc's " #name), )

static void note_move(int from_folder, const char *from, int to_folder, const char *to,
                      bool removes, int result) {
    if (result != 0) {
        note_before(EVENT_LINK_PROBE, from_folder, from);
        note_before(EVENT_RESOLVED, to_folder, to);
        return;
    }
    event_log_path(EVENT_READ, from_folder, from);
    event_log_path(EVENT_WRITE, to_folder, to);
    if (removes)
        event_log_path(EVENT_WRITE, from_folder, from);
}

#define MOVES(name, from_folder, from, to_folder, to, removes)                                     \
    HOOK(name, note_exclusive(to_folder, to, !(removes)),                                          \
         note_move(from_folder, from, to_folder, to, removes, NUMBER(result)))

static void note_connection(const struct sockaddr *address, size_t size) {
    size_t path_at = offsetof(struct sockaddr_un, sun_path);
    if (size <= path_at)
        return;
    const char *path = (const char *)address + path_at;
    const char *temporary = variable_value("TMPDIR");
    bool is_own = temporary && strlen(temporary) <= size - path_at &&
                  strncmp(path, temporary, strlen(temporary)) == 0;
    if (address->sa_family == AF_INET || address->sa_family == AF_INET6)
        event_log_once(EVENT_OBSTACLE, 0, "it uses the network");
    else if (address->sa_family == AF_UNIX && *path && !is_own)
        event_log_once(EVENT_OBSTACLE, 0, "it talks to a server");
}

/* Returns whether the program is expected to say that it has started. */
static bool note_exec(const char *program) {
    int saved = errno;
    bool is_readable = was_read((int)syscall(SYS_faccessat, AT_FDCWD, program, F_OK));
    errno = saved;
    if (!is_readable)
        return false;
    const char *name = strrchr(program, '/');
    /* ctypes runs ldconfig, which is linked statically and reads only its cache. */
    if (name && strcmp(name, "/ldconfig") == 0) {
        event_log_path(EVENT_READ, AT_FDCWD, "/etc/ld.so.cache");
        return false;
    }
    event_log_once(EVENT_VARIABLE, 0, "*"); /* a shell reads them without getenv */
    if (name)
        event_log_path(EVENT_PROBE, AT_FDCWD, program);
    event_log_write(EVENT_EXEC, 0, "");
    return true;
}

static void note_failed_exec(bool is_counted, bool was_python) {
    if (is_counted)
        event_log_write(EVENT_STARTED, 0, "");
    if (was_python)
        python_hooks_resume();
}

#define SPAWNS(name, program, has_failed)                                                          \
    HOOK(name, bool is_counted = note_exec(program),                                               \
         if (has_failed) note_failed_exec(is_counted, false))
#define EXECS(name, program)                                                                       \
    HOOK(name, bool is_counted = note_exec(program);                                               \
         bool was_python = irmatrix_python_end(), note_failed_exec(is_counted, was_python))

// clang-format off
OPENS(open) OPENS(open64) OPENS(__open_2) OPENS(__open64_2)
OPENS_AT(openat) OPENS_AT(openat64) OPENS_AT(__openat_2) OPENS_AT(__openat64_2)
FOPENS(fopen) FOPENS(fopen64) FOPENS(freopen) FOPENS(freopen64)

PROBES(stat, a) PROBES(stat64, a) PROBES(__xstat, b) PROBES(__xstat64, b)
PROBES_LINK(lstat, a) PROBES_LINK(lstat64, a) PROBES_LINK(__lxstat, b) PROBES_LINK(__lxstat64, b)
PROBES_AT(fstatat, a, b, d) PROBES_AT(fstatat64, a, b, d) PROBES_AT(statx, a, b, c)
PROBES_AT(__fxstatat, b, c, e) PROBES_AT(__fxstatat64, b, c, e) PROBES_AT(faccessat, a, b, d)
PROBES(access, a) PROBES(eaccess, a) PROBES(euidaccess, a) PROBES(pathconf, a) PROBES(ftok, a)
PROBES(statfs, a) PROBES(statfs64, a) PROBES(statvfs, a) PROBES(statvfs64, a)
PROBES(chmod, a) PROBES_LINK(lchmod, a) PROBES_AT(fchmodat, a, b, d)
PROBES(chown, a) PROBES_LINK(lchown, a) PROBES_AT(fchownat, a, b, e)
PROBES(utime, a) PROBES(utimes, a) PROBES_LINK(lutimes, a)
PROBES_AT(utimensat, a, b, d) PROBES_AT(futimesat, a, b, NULL) PROBES(inotify_add_watch, b)
PROBES(getxattr, a) PROBES(listxattr, a) PROBES(setxattr, a) PROBES(removexattr, a)
PROBES_LINK(lgetxattr, a) PROBES_LINK(llistxattr, a) PROBES_LINK(lsetxattr, a) PROBES_LINK(lremovexattr, a)

HOOK(readlink, note_before(EVENT_LINK_PROBE, AT_FDCWD, a), )
HOOK(__readlink_chk, note_before(EVENT_LINK_PROBE, AT_FDCWD, a), )
HOOK(readlinkat, note_before(EVENT_LINK_PROBE, NUMBER(a), b), )
HOOK(__readlinkat_chk, note_before(EVENT_LINK_PROBE, NUMBER(a), b), )
RESOLVES(realpath, AT_FDCWD, a) RESOLVES(__realpath_chk, AT_FDCWD, a)
RESOLVES(canonicalize_file_name, AT_FDCWD, a) RESOLVES(chdir, AT_FDCWD, a)
HOOK(getcwd, event_log_once(EVENT_WORKING_FOLDER, 0, ""), )
HOOK(get_current_dir_name, event_log_once(EVENT_WORKING_FOLDER, 0, ""), )

LISTS(opendir, AT_FDCWD, a) LISTS(scandir, AT_FDCWD, a) LISTS(scandir64, AT_FDCWD, a)
LISTS(scandirat, NUMBER(a), b) LISTS(scandirat64, NUMBER(a), b) LISTS(fdopendir, NUMBER(a), ".")

WRITES(creat, AT_FDCWD, a) WRITES(creat64, AT_FDCWD, a) MAKES_FOLDER(mkdtemp)
WRITES(mkstemp, AT_FDCWD, a) WRITES(mkstemp64, AT_FDCWD, a)
WRITES(mkstemps, AT_FDCWD, a) WRITES(mkstemps64, AT_FDCWD, a)
WRITES(mkostemp, AT_FDCWD, a) WRITES(mkostemp64, AT_FDCWD, a)
WRITES(mkostemps, AT_FDCWD, a) WRITES(mkostemps64, AT_FDCWD, a)
ALTERS(mkdir, AT_FDCWD, a) ALTERS(mkdirat, NUMBER(a), b) ALTERS(rmdir, AT_FDCWD, a)
ALTERS(unlink, AT_FDCWD, a) ALTERS(unlinkat, NUMBER(a), b) ALTERS(remove, AT_FDCWD, a)
ALTERS(symlink, AT_FDCWD, b) ALTERS(symlinkat, NUMBER(b), c)
ALTERS(mkfifo, AT_FDCWD, a) ALTERS(mkfifoat, NUMBER(a), b)
ALTERS(mknod, AT_FDCWD, a) ALTERS(mknodat, NUMBER(a), b)
HOOK(truncate, note_before(EVENT_PROBE, AT_FDCWD, a), note_before(EVENT_APPEND, AT_FDCWD, a))
HOOK(truncate64, note_before(EVENT_PROBE, AT_FDCWD, a), note_before(EVENT_APPEND, AT_FDCWD, a))
MOVES(rename, AT_FDCWD, a, AT_FDCWD, b, true) MOVES(link, AT_FDCWD, a, AT_FDCWD, b, false)
MOVES(renameat, NUMBER(a), b, NUMBER(c), d, true) MOVES(renameat2, NUMBER(a), b, NUMBER(c), d, true)
MOVES(linkat, NUMBER(a), b, NUMBER(c), d, false)

HOOK(connect, , if (was_read(NUMBER(result))) note_connection(b, (socklen_t)NUMBER(c)))
HOOK(getaddrinfo, event_log_once(EVENT_OBSTACLE, 0, "it uses the network"), )
/* These reach files through calls inside libc, which no hook sees, or change what a path means. */
ESCAPES(ftw) ESCAPES(ftw64) ESCAPES(nftw) ESCAPES(nftw64) ESCAPES(fts_open) ESCAPES(fts64_open)
ESCAPES(glob) ESCAPES(glob64) ESCAPES(wordexp) ESCAPES(name_to_handle_at) ESCAPES(chroot)
ESCAPES(mount) ESCAPES(posix_spawn_file_actions_addopen) ESCAPES(posix_spawn_file_actions_addchdir_np)

EXECS(execve, a) EXECS(execv, a) EXECS(execvp, a) EXECS(execvpe, a)
EXECS(execveat, b) EXECS(fexecve, "")
SPAWNS(posix_spawn, b, NUMBER(result)) SPAWNS(posix_spawnp, b, NUMBER(result))
SPAWNS(system, "/bin/sh", NUMBER(result) == -1) SPAWNS(popen, "/bin/sh", !result)
HOOK(_exit, irmatrix_python_end(), )

/* These take any number of words, which end with NULL. execle has an environment after that. */
#define EXECS_LIST(name, then, has_environment)                                                    \
    EXPORTED int hook_##name(char *path, char *first, ...) __asm__(#name);                         \
    int hook_##name(char *path, char *first, ...) {                                                \
        va_list rest;                                                                              \
        size_t count = 1;                                                                          \
        va_start(rest, first);                                                                     \
        for (const char *word = first; word; word = va_arg(rest, char *))                          \
            count++;                                                                               \
        char **environment = (has_environment) ? va_arg(rest, char **) : environ;                  \
        va_end(rest);                                                                              \
        char *words[count];                                                                        \
        va_start(rest, first);                                                                     \
        for (size_t i = 0; i < count; i++)                                                         \
            words[i] = i ? va_arg(rest, char *) : first;                                           \
        va_end(rest);                                                                              \
        return NUMBER(hook_##then(path, words, environment, NULL, NULL, NULL));                    \
    }
EXECS_LIST(execl, execve, false) EXECS_LIST(execle, execve, true) EXECS_LIST(execlp, execvpe, false)

/* Allocators call this before dlsym can work. */
EXPORTED char *hook_getenv(const char *name) __asm__("getenv");
// clang-format on
char *hook_getenv(const char *name) {
    event_log_once(EVENT_VARIABLE, 0, name);
    return variable_value(name);
}

EXPORTED char *hook_secure_getenv(const char *name) __asm__("secure_getenv");
char *hook_secure_getenv(const char *name) {
    return getauxval(AT_SECURE) ? NULL : hook_getenv(name);
}

__attribute__((constructor)) static void on_start(void) {
    event_log_write(EVENT_STARTED, 0, "");
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel hands the path over as a number
    event_log_path(EVENT_READ, AT_FDCWD, (const char *)getauxval(AT_EXECFN));
    event_log_libraries();
}

__attribute__((destructor)) static void on_exit_of_process(void) {
    irmatrix_python_end();
    event_log_libraries();
}
