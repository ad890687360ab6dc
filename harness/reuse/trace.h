/* What some processes have depended on, gathered from the tracer's logs. */
#pragma once

#include <glib.h>

#include "reuse/trace_format.h"

typedef enum {
    USE_READ = 1 << 0, /* before the same job wrote it */
    USE_WRITTEN = 1 << 1,
    USE_APPENDED = 1 << 2, /* written, with what was there still in it */
    USE_PROBED = 1 << 3,   /* before the same job wrote it */
    USE_LISTED = 1 << 4,
    USE_MODULE = 1 << 5,
    USE_LOOKED_UP = 1 << 6, /* the path is FOLDER/NAME of an import */
    USE_AS_LINK = 1 << 7,   /* probed without following a link */
} PathUses;

typedef struct {
    PathUses uses;
    uint64_t probe, link, listing, lookup, inode; /* what was first seen */
    GArray *lines; /* of int: where the functions that ran start; or NULL */

    /* Private: the uses within the log that is being read. */
    PathUses in_log;
    unsigned log;
} PathUse;

typedef struct {
    GHashTable *paths;     /* PathUse, by interned absolute path */
    GHashTable *variables; /* interned names; "*" stands for all */
    bool lacks_functions;  /* a process was killed before it had said which ones it ran */
    bool lacks_a_program;  /* so it may have written what is not known */
    bool uses_doctest;
    const char *obstacle; /* interned: why some inputs are unknown; or NULL */
    gint64 since;         /* a file that has changed since then may not be what was read */
    GPtrArray *inherited; /* the Traces of the fork servers that the processes came from */
} Trace;

/* The clock that stamps files, in nanoseconds. */
gint64 trace_clock(void);

/* Counted by reference. */
Trace *trace_new(gint64 since);
Trace *trace_ref(Trace *trace);
void trace_unref(Trace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_unref)

typedef enum {
    LOG_OF_FORK,    /* it starts in a process that was there already */
    LOG_OF_PROGRAM, /* it starts with a program that the runner started */
    /* The same for Paddle's own import. The programs that it runs do not count against it. */
    LOG_OF_SERVER,
} LogKind;

/* Adds a log and removes its file. Paths within `scratch` are no inputs. */
void trace_add_log(Trace *trace, const char *path, LogKind kind, const char *scratch);
void trace_add_read(Trace *trace, const char *absolute);
void trace_inherit(Trace *trace, Trace *server);

PathUses trace_uses(const Trace *trace, const char *absolute);

/* A log does not say what an import found. This takes that down, which trace_is_outdated and
 * trace_changed_among need. */
void trace_note_lookups(const Trace *trace);

/* Whether a file that was read or run is not as it was then. */
bool trace_content_changed(const Trace *trace, const char *path, const PathUse *use);

/* Whether one of its paths, interned, is not as it was for these uses. Lookups do not count. */
bool trace_input_changed(const Trace *trace, const char *path, PathUses among);

/* Whether any input has changed, apart from those that its own processes have written. */
bool trace_is_outdated(const Trace *trace);

/* Adds what it has written to a table of base/path_changes.h. */
void trace_add_writes(const Trace *trace, GHashTable *changes);

/* An input of a server's shared imports on which such a table bears, or NULL. A change in place
 * counts only if it can still be seen there. */
const char *trace_changed_among(const Trace *trace, GHashTable *changes, bool are_in_place);

/* Takes an environment, and returns it changed so that its program writes this log. */
char **trace_environment(char **environment, const char *log);
