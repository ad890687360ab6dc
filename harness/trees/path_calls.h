/* The system calls that take or give a path, and the filter that stops a process at them. */
#pragma once

#include <fcntl.h>
#include <stdbool.h>

enum { WRITING_FLAGS = O_ACCMODE | O_CREAT | O_TRUNC }; /* of open */

/* Added to the mode of an openat with O_CREAT, which ignores these bits, it spares the stop. It is
 * for the tracer's log, which lies in no tree and is opened for each event. */
enum { MODE_OUTSIDE_TREES = 0x49520000 };

typedef enum {
    CALL_LOOK,
    CALL_STAT,
    CALL_STATX,
    CALL_OPEN,
    CALL_CREAT,
    CALL_CREATE, /* makes a name that must be new */
    CALL_CHANGE,
    CALL_CHANGE_OPEN, /* the same by a descriptor, which may have been opened only for reading */
    CALL_UNLINK,
    CALL_RMDIR,
    CALL_RENAME,
    CALL_LINK,
    CALL_READLINK,
    CALL_GETCWD,
    CALL_LIST,
    CALL_EXEC,
    CALL_BIND,
    CALL_CONNECT,
    CALL_CLONE,
    CALL_PTRACE,
} CallKind;

/* Arguments are counted from 1, and 0 stands for none. */
typedef struct {
    long number;
    CallKind kind;
    int folder, path;
    int flags;
    int other; /* the second path, or the buffer; with `folder`, a second path has one before it */
    bool stays_at_link;
    long by_path; /* for CALL_CHANGE_OPEN: the call that takes a path in the descriptor's place */
} PathCall;

/* NULL if it is none of them. */
const PathCall *path_call(long number);

bool path_call_only_looks(const PathCall *call);

/* From now on, this thread and all that it starts stop at those calls for their tracer. Without a
 * tracer, the calls fail. It is safe after a fork. With `only_writes`, the process is faster, but
 * does not see what it writes until it calls this again. */
bool path_calls_stop_here(bool only_writes);
