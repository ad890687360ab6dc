/* A fork server: an interpreter that has imported Paddle and forks reapers on request. */
#pragma once

#include "plan/process_spec.h"
#include "reuse/trace.h"
#include "runner/process/system.h"

typedef enum { FORK_SERVER_WARMING, FORK_SERVER_READY, FORK_SERVER_GONE } ForkServerState;

typedef struct {
    ForkServerState state;
    GError *failure;      /* set if it went without ever being ready */
    bool killed;          /* and that was by SIGKILL, which says nothing against trying again */
    bool preloading;      /* it had imported Paddle, and had come to the modules of preload rules */
    char *missing_module; /* one of those that its interpreter does not have, or NULL */
    pid_t process;        /* 0 if it is a fork of another server */
    Trace *trace;         /* if it is traced; filled in once it is ready */
    GPtrArray *notes;     /* on the modules that it could not share */

    /* Private. */
    char *name;
    char *files;
    const char *scratch;
    bool may_be_kept;
    WatchedFd socket;
    guint deadline;
} ForkServer;

typedef struct {
    const char *scratch;
    const char *files; /* the start of a path for its own files, in that folder */
    bool is_traced;
    bool may_be_kept; /* for a later run, if its trace is not outdated by then */
    bool preloads;    /* or leaves the modules of preload rules to its children */
} ForkServerOptions;

/* Where pytest-cov leaves its data. A server that shares imports starts pytest too. */
static inline char *cov_folder_in(const char *scratch) {
    return g_build_filename(scratch, "pytest-cov", NULL);
}

ForkServer *fork_server_start(const ProcessSpec *spec, ForkServerOptions options, GError **error);

/* Has `base` fork a server that makes one `level` of the spec's shared imports too. It may still be
 * warming. */
ForkServer *fork_server_start_sharing(const ForkServer *base, const ProcessSpec *spec,
                                      const char *level, ForkServerOptions options, GError **error);

/* Kills it. Its reapers live on until their sockets are closed. */
void fork_server_free(ForkServer *server);

/* Has it fork a reaper that listens on this socket. It may still be warming. */
void fork_server_fork_reaper(const ForkServer *server, int socket);

/* The command line and environment of a fork server; with a request, of one that runs it itself. */
GPtrArray *fork_server_command(const ProcessSpec *spec, bool preloads, json_t *settings);
char **fork_server_environment(const ProcessSpec *spec);
