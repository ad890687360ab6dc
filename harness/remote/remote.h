/* Runs a shard on each host through GNU parallel, and brings the output folders back. Each host
 * gets a copy of the root and of this program, so none can run stale code. */
#pragma once

#include "base/error.h"

typedef struct {
    GPtrArray *logins;    /* from hosts_read */
    GPtrArray *arguments; /* for `irmatrix run`, as seen from the working directory */
    const char *timings;  /* a file to balance the shards by, or NULL */
    const char *out;      /* left out of the copy */
    const char *staging;  /* an empty folder */
    const char *command;  /* "run" or "upgrade" */
    const char *uv;       /* for the environments of the hosts, or NULL */
} RemoteRun;

/* The folders of the shards that came back. */
GPtrArray *remote_run(const RemoteRun *remote, GError **error);
