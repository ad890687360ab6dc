#include "reuse/tracer/event_log.h"

#include "trees/path_calls.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum { SEEN_SLOTS = 1 << 14, LIBRARY_SLOTS = 1 << 11, WORKSPACES = 256, HEAD_BYTES = 18 };

/* Room for one call. A thread's or a signal handler's stack may be too small to hold it. */
typedef struct {
    atomic_flag is_taken;
    char path[PATH_MAX];
    _Alignas(8) char entries[2048];
} Workspace;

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

static bool event_is_new(TraceEvent event, const char *text, uint64_t number) {
    uint64_t digest = text_digest(text, generation << 48 ^ number << 8 ^ event);
    bool is_new = seen[digest % SEEN_SLOTS] != digest;
    seen[digest % SEEN_SLOTS] = digest;
    return is_new;
}

/* The letter, the number and the space. printf takes kilobytes of stack. */
static size_t format_head(char *head, TraceEvent event, uint64_t number) {
    size_t length = 0;
    head[length++] = (char)event;
    for (int shift = 60; shift >= 0; shift -= 4)
        if (number >> shift || !shift)
            head[length++] = "0123456789abcdef"[number >> shift & 15];
    head[length++] = ' ';
    return length;
}

size_t event_format(char *buffer, size_t room, TraceEvent event, uint64_t number,
                    const char *text) {
    if (HEAD_BYTES + strlen(text) >= room)
        return 0;
    return stpcpy(buffer + format_head(buffer, event, number), text) + 1 - buffer;
}

static void note_loss(void) {
    has_lost_events = true;
    syscall(SYS_fchmodat, AT_FDCWD, log_path, MODE_OF_LOG_WITH_GAPS);
}

/* Writing past the process's limit raises SIGXFSZ. The margin is for other writers. */
static bool may_grow(long log) {
    enum { MARGIN_BYTES = 1 << 20 };
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    return limit.rlim_cur == RLIM_INFINITY ||
           (rlim_t)syscall(SYS_lseek, log, 0L, SEEK_END) + MARGIN_BYTES < limit.rlim_cur;
}

/* The log is opened each time, because a case may close, reuse or count its descriptors. */
static void append(const char *head, size_t head_length, const char *rest, size_t rest_length) {
    int saved = errno;
    struct iovec pieces[] = {{(char *)head, head_length}, {(char *)rest, rest_length}};
    long log = syscall(SYS_openat, AT_FDCWD, log_path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC,
                       MODE_OF_LOG | MODE_OUTSIDE_TREES);
    if (log < 0 || !may_grow(log) ||
        syscall(SYS_writev, log, pieces, 2L) != (long)(head_length + rest_length))
        note_loss();
    if (log >= 0)
        syscall(SYS_close, log);
    errno = saved;
}

void event_log_append(const char *events, size_t length) {
    append("", 0, events, length);
}

void event_log_write(TraceEvent event, uint64_t number, const char *text) {
    char head[HEAD_BYTES];
    if (event_log_is_on())
        append(head, format_head(head, event, number), text, strlen(text) + 1);
}

void event_log_once(TraceEvent event, uint64_t number, const char *text) {
    if (event_log_is_on() && event_is_new(event, text, number))
        event_log_write(event, number, text);
}

static Workspace *take_workspace(void) {
    static Workspace all[WORKSPACES];
    for (Workspace *space = all; space < all + WORKSPACES; space++)
        if (!atomic_flag_test_and_set(&space->is_taken))
            return space;
    note_loss();
    return NULL;
}

static bool read_target(int descriptor, char *path) {
    char link[32] = "/proc/self/fd/";
    char *end = link + strlen(link);
    for (int power = 1000000000; power; power /= 10)
        if (descriptor >= power || power == 1)
            *end++ = (char)('0' + descriptor / power % 10);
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
    if (!is_known || strlen(buffer) + 1 + strlen(path) >= PATH_MAX)
        return NULL;
    stpcpy(stpcpy(buffer + strlen(buffer), *path ? "/" : ""), path);
    return buffer;
}

static uint64_t listing_digest(const char *path, Workspace *space) {
    enum { LENGTH_AT = 16, NAME_AT = 19 }; /* in the kernel's linux_dirent64 */
    int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
    long folder = syscall(SYS_openat, AT_FDCWD, path, flags | O_NOATIME);
    if (folder < 0 && errno == EPERM) /* only its owner may keep its access time */
        folder = syscall(SYS_openat, AT_FDCWD, path, flags);
    if (folder < 0)
        return STATE_ABSENT;
    uint64_t digest = 1;
    char *entries = space->entries;
    for (long size; (size = syscall(SYS_getdents64, folder, entries, sizeof space->entries)) > 0;)
        for (const char *at = entries; at < entries + size;
             at += *(const unsigned short *)(at + LENGTH_AT))
            digest += listed_name_digest(at + NAME_AT);
    syscall(SYS_close, folder);
    return digest;
}

/* Following a link changes its access time, so that is done only where the process did it. */
static uint64_t state_of(TraceEvent event, const char *path, Workspace *space) {
    if (event == EVENT_LISTING)
        return listing_digest(path, space);
    bool is_read = event == EVENT_READ || event == EVENT_MODULE;
    if (!is_read && event != EVENT_PROBE && event != EVENT_LINK_PROBE)
        return 0;
    struct stat status;
    int flags = event == EVENT_LINK_PROBE ? AT_SYMLINK_NOFOLLOW : 0;
    if (syscall(SYS_newfstatat, AT_FDCWD, path, &status, flags) != 0)
        return STATE_ABSENT;
    return is_read ? status.st_ino : probe_state(&status, path);
}

void event_log_path(TraceEvent event, int folder, const char *path) {
    int saved = errno;
    Workspace *space = path && event_log_is_on() ? take_workspace() : NULL;
    if (space) {
        const char *absolute = make_absolute(folder, path, space->path);
        if (absolute && event_is_new(event, absolute, 0))
            event_log_write(event, state_of(event, absolute, space), absolute);
        atomic_flag_clear(&space->is_taken);
    }
    errno = saved;
}

/* It reads the list that debuggers read. dl_iterate_phdr takes a lock, which a thread may have held
 * at a fork. A fork inherits the table, and so leaves its server's libraries to the server's log.
 */
void event_log_libraries(void) {
    static uint64_t logged[LIBRARY_SLOTS];
    if (!event_log_is_on())
        return;
    for (const struct link_map *library = _r_debug.r_map; library; library = library->l_next) {
        uint64_t digest = text_digest(library->l_name, 0);
        if (logged[digest % LIBRARY_SLOTS] != digest && strchr(library->l_name, '/'))
            event_log_path(EVENT_READ, AT_FDCWD, library->l_name);
        logged[digest % LIBRARY_SLOTS] = digest;
    }
}

void irmatrix_trace_note(int event, const char *path) {
    int paused = pauses;
    pauses = 0;
    if (event == EVENT_OBSTACLE)
        event_log_once(event, 0, path);
    else
        event_log_path(event, AT_FDCWD, path);
    pauses = paused;
}

void irmatrix_trace_complete(void) {
    event_log_libraries();
    if (!has_lost_events)
        event_log_write(EVENT_COMPLETE, 0, "");
}
