/* Small pieces of descriptor and process handling that the files of this folder share. */
#pragma once

#include "base/error.h"

#include <glib-unix.h>

/* A descriptor that the main loop is watching for input. */
typedef struct {
    int descriptor;
    guint source;
} WatchedFd;

#define WATCHED_FD_NONE ((WatchedFd){-1, 0})

WatchedFd watched_fd_new(int descriptor, GUnixFDSourceFunc on_readable, void *data);
void watched_fd_close(WatchedFd *watched);

/* Stops watching, and returns the descriptor, still open. */
int watched_fd_release(WatchedFd *watched);

bool packet_pair(int sockets[2], GError **error);

/* Sends one packet with a copy of a descriptor. */
bool packet_send(int socket, const void *bytes, size_t length, int descriptor);

/* As in "was killed by SIGSEGV (Segmentation fault)", from a status of waitpid. Caller frees it. */
char *status_words(int status);

static inline double seconds_now(void) {
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}
