/* What the runner and the keeper say to each other. A message is a list of words, each ending in
 * NUL, after its size. An answer starts with "0" or an errno.
 *
 *   share PATH             this folder is in no tree
 *   begin WRITER LAYER     both are numbers that the runner chooses; the layer may be new
 *   end WRITER
 *   attach WRITER PROCESS  traces it, and all that it starts
 *   save WRITER IS_LAST    answers as versions_save does
 *   restore LAYER VERSION...
 *   put LAYER PATH CONTENT
 *   clear LAYER */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A traced process joins another writer by asking for this path, with that number after it. */
#define WRITER_DOOR "/irmatrix-writer/"

typedef enum {
    VERSION_WRITTEN, /* these two are of regular files */
    VERSION_REMOVED,
    VERSION_OTHER,
    VERSION_READ,    /* no version: the writer read a file of the layer's */
    VERSION_REFUSED, /* no version: it was too large to copy */
} VersionKind;

/* The most that is copied for one call, where the file system cannot share blocks. */
enum { MAX_COPIED_GIB = 2 };

/* The folder of the versions' contents, in that of the run. */
#define VERSIONS_NAME "versions"

bool message_send(int socket, const GPtrArray *words);

/* NULL once the other side has hung up. */
GPtrArray *message_receive(int socket);
