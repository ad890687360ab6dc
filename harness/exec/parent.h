/* A warm parent: an interpreter that has imported Paddle and forks keepers on request. */
#pragma once

#include "exec/system.h"
#include "plan/setup.h"

typedef enum { PARENT_WARMING, PARENT_READY, PARENT_GONE } ParentState;

typedef struct {
    ParentState state;
    GError *failure; /* set if it went without ever being ready */
    bool killed;     /* and that was by SIGKILL, which says nothing against trying again */
    pid_t process;
    GPtrArray *inputs; /* once ready, if asked for: the files that it loaded */

    /* Private. */
    char *name;
    char *files;
    Watched socket;
    guint deadline;
} Parent;

/* `files` is the start of a path for its own files, in the folder `scratch`. */
Parent *parent_start(const Setup *setup, const char *scratch, const char *files, bool list_inputs,
                     GError **error);

/* Kills it. Its keepers live on until their sockets are closed. */
void parent_free(Parent *parent);

/* Has it fork a keeper that listens on this socket. It may still be warming. */
void parent_fork_keeper(const Parent *parent, int socket);

/* The command line and environment of a parent; with a request, of one that runs it itself. */
GPtrArray *parent_command(const Setup *setup, json_t *settings);
char **parent_environment(const Setup *setup);
