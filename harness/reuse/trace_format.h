/* What the tracer writes and the runner reads. It needs libc only.
 *
 * A log is a series of events. Each is a letter, a hexadecimal number, a space, a text and a NUL.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

/* Holds the log's path. A process that has the tracer preloaded, and this set, is traced. */
#define TRACE_VARIABLE "IRMATRIX_TRACE"
#define TRACER_LIBRARY "libirmatrix-tracer.so"

typedef enum {
    EVENT_READ = 'R', /* the number is its inode, or 0; so is that of a module */
    EVENT_WRITE = 'W',
    EVENT_APPEND = 'A',     /* a write that keeps what was there */
    EVENT_RESOLVED = 'N',   /* what follows will name the place that its links lead to */
    EVENT_PROBE = 'P',      /* the number is its probe_state */
    EVENT_LINK_PROBE = 'K', /* the same, by a call that does not follow a link */
    EVENT_LISTING = 'L',    /* the number is the sum of the listed_name_digest of its entries */
    EVENT_MODULE = 'M',     /* a Python file whose functions are traced */
    EVENT_FUNCTION = 'F',   /* the number is its first line */
    EVENT_LOOKUP = 'I',     /* an import looked for FOLDER/NAME, with any of Python's suffixes */
    EVENT_VARIABLE = 'V',   /* "*" stands for all */
    EVENT_WORKING_FOLDER = 'C',
    EVENT_OBSTACLE = 'U', /* the text says what cannot be traced */
    /* Each of these pairs must balance, or something went untraced. */
    EVENT_PYTHON_BEGIN = 'B',
    EVENT_PYTHON_END = 'E',
    EVENT_EXEC = 'X',
    EVENT_STARTED = 'S', /* also after an exec that failed */
    /* The job's own process has come to its end, and no event was lost. */
    EVENT_COMPLETE = 'Z',
} TraceEvent;

enum { STATE_ABSENT = 0 };

/* A process that cannot write to the log gives it this mode, which takes no descriptor. */
enum { MODE_OF_LOG = 0600, MODE_OF_LOG_WITH_GAPS = 0700 };

static inline int64_t nanoseconds_of(struct timespec time) {
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

/* When a file was last changed. Each new environment links to the files of the others, and that
 * sets their ctime. */
static inline int64_t change_time_of(const char *path, const struct stat *status) {
    bool is_linked =
        S_ISREG(status->st_mode) && status->st_nlink > 1 && strstr(path, "/site-packages/");
    return nanoseconds_of(is_linked ? status->st_mtim : status->st_ctim);
}

static inline uint64_t text_digest(const char *text, uint64_t seed) {
    uint64_t digest = seed ^ 0xcbf29ce484222325;
    for (; *text; text++)
        digest = (digest ^ (unsigned char)*text) * 0x100000001b3;
    return digest ^ digest >> 29;
}

/* A file's kind, size and whether it can be run. Imports ask about Python files for their times,
 * and reading one is an event of its own, so their size is left out. */
static inline uint64_t probe_state(const struct stat *status, const char *path) {
    const char *suffix = strrchr(path, '.');
    if (!S_ISREG(status->st_mode))
        return status->st_mode & S_IFMT;
    uint64_t size = suffix && strcmp(suffix, ".py") == 0 ? 0 : status->st_size;
    return size << 16 | (status->st_mode & (S_IFMT | S_IXUSR));
}

static inline uint64_t listed_name_digest(const char *name) {
    bool is_noise = strcmp(name, ".") == 0 || strcmp(name, "..") == 0 ||
                    strcmp(name, "__pycache__") == 0 || strcmp(name, ".pytest_cache") == 0;
    return is_noise ? 0 : text_digest(name, 0);
}
