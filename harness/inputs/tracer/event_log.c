#include "inputs/tracer/event_log.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SEEN_SLOTS = 1 << 14, LIBRARY_SLOTS = 1 << 11, EVENT_BYTES = PATH_MAX + 32 };

static char log_path[PATH_MAX];
static bool is_set_up, has_lost_events;
static uint64_t generation; /* a new log starts with nothing seen */
static uint64_t seen[SEEN_SLOTS];
static __thread int pauses;

char *variable_value(const char *name) {
    size_t length = strlen(name);
    for (char **entry = environ; length && entry && *entry; entry++)
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=')
            return *entry + length + 1;
    return NULL;
}

void irmatrix_trace_to(const char *path) {
    snprintf(log_path, sizeof log_path, "%s", path ? path : "");
    is_set_up = true;
    has_lost_events = false;
    generation++;
}

/* Other libraries' constructors may run before this one's. */
bool event_log_is_on(void) {
    if (!is_set_up && environ)
        irmatrix_trace_to(variable_value(TRACE_VARIABLE));
    return *log_path && !pauses;
}

void irmatrix_trace_pause(int change) {
    pauses += change;
}

bool event_is_new(TraceEvent event, const char *text, uint64_t number) {
    uint64_t digest = text_digest(text, generation << 48 ^ number << 8 ^ event);
    bool is_new = seen[digest % SEEN_SLOTS] != digest;
    seen[digest % SEEN_SLOTS] = digest;
    return is_new;
}

size_t event_format(char *buffer, size_t room, TraceEvent event, uint64_t number,
                    const char *text) {
    size_t length = snprintf(buffer, room, "%c%llx %s", event, (unsigned long long)number, text);
    return length < room ? length + 1 : 0;
}

/* The log is opened each time, because a case may close or reuse any descriptor. */
void event_log_append(const char *events, size_t length) {
    int saved = errno;
    long log =
        syscall(SYS_openat, AT_FDCWD, log_path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    has_lost_events |= !length || syscall(SYS_write, log, events, length) != (long)length;
    if (log >= 0)
        syscall(SYS_close, log);
    errno = saved;
}

void event_log_write(TraceEvent event, uint64_t number, const char *text) {
    char buffer[EVENT_BYTES];
    if (event_log_is_on())
        event_log_append(buffer, event_format(buffer, sizeof buffer, event, number, text));
}

void event_log_once(TraceEvent event, uint64_t number, const char *text) {
    if (event_log_is_on() && event_is_new(event, text, number))
        event_log_write(event, number, text);
}

static bool read_target(int descriptor, char *path) {
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    long length = syscall(SYS_readlinkat, AT_FDCWD, link, path, PATH_MAX - 1);
    path[length > 0 ? length : 0] = '\0';
    return *path == '/';
}

static const char *make_absolute(int folder, const char *path, char *buffer) {
    if (*path == '/')
        return path;
    if (folder == AT_FDCWD)
        event_log_once(EVENT_WORKING_FOLDER, 0, "");
    bool is_known = folder == AT_FDCWD ? syscall(SYS_getcwd, buffer, PATH_MAX) > 0
                                       : read_target(folder, buffer);
    size_t used = is_known ? strlen(buffer) : 0;
    return is_known &&
                   (size_t)snprintf(buffer + used, PATH_MAX - used, "/%s", path) < PATH_MAX - used
               ? buffer
               : NULL;
}

static uint64_t listing_digest(const char *path) {
    enum { LENGTH_AT = 16, NAME_AT = 19 }; /* in the kernel's linux_dirent64 */
    long folder = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return STATE_ABSENT;
    uint64_t digest = 1;
    _Alignas(8) char entries[2048];
    for (long size; (size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;)
        for (const char *at = entries; at < entries + size;
             at += *(const unsigned short *)(at + LENGTH_AT))
            digest += listed_name_digest(at + NAME_AT);
    syscall(SYS_close, folder);
    return digest;
}

static uint64_t state_of(TraceEvent event, const char *path) {
    struct stat status;
    if (event == EVENT_PROBE && syscall(SYS_newfstatat, AT_FDCWD, path, &status, 0) == 0)
        return probe_state(&status, path);
    return event == EVENT_LISTING ? listing_digest(path) : STATE_ABSENT;
}

void event_log_path(TraceEvent event, int folder, const char *path) {
    if (!path || !event_log_is_on())
        return;
    int saved = errno;
    char buffer[PATH_MAX];
    const char *absolute = make_absolute(folder, path, buffer);
    if (absolute && event_is_new(event, absolute, 0))
        event_log_write(event, state_of(event, absolute), absolute);
    errno = saved;
}

void event_log_target(int descriptor) {
    int saved = errno;
    char path[PATH_MAX];
    if (event_log_is_on() && read_target(descriptor, path))
        event_log_once(EVENT_READ, 0, path);
    errno = saved;
}

/* A fork inherits this table, and so leaves its server's libraries to the server's log. */
static int log_library(struct dl_phdr_info *library, size_t size, void *unused) {
    static uint64_t logged[LIBRARY_SLOTS];
    uint64_t digest = text_digest(library->dlpi_name, 0);
    if (logged[digest % LIBRARY_SLOTS] != digest && strchr(library->dlpi_name, '/'))
        event_log_path(EVENT_READ, AT_FDCWD, library->dlpi_name);
    logged[digest % LIBRARY_SLOTS] = digest;
    return 0;
}

void event_log_libraries(void) {
    if (event_log_is_on())
        dl_iterate_phdr(log_library, NULL);
}

void irmatrix_trace_note(int event, const char *text) {
    int paused = pauses;
    pauses = 0;
    event_log_once(event, 0, text);
    pauses = paused;
}

void irmatrix_trace_complete(void) {
    event_log_libraries();
    if (!has_lost_events)
        event_log_write(EVENT_COMPLETE, 0, "");
}
