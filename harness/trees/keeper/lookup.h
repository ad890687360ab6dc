/* Follows a path as the kernel would, if it saw a working tree. */
#pragma once

#include "trees/keeper/layer.h"

typedef struct {
    const Layer *layer;
    pid_t thread; /* whose /proc/self and working folder are meant */
    Entry entry;
    bool is_diverted; /* the kernel, given the same path, would not come to the same file */
    bool ends_in_slash;
    bool ends_in_dots; /* in . or .. */
    int links;
} Lookup;

typedef enum {
    FOLLOW_ALWAYS,
    FOLLOW_IF_SLASH, /* as lstat does */
    FOLLOW_NEVER,    /* as the calls do that make or remove a name */
} Following;

/* `folder` is a descriptor of the thread's, or AT_FDCWD. An empty path stands for that itself.
 * Returns 0 or an errno; it is no error if only the last name is missing. */
int lookup_path(Lookup *lookup, int folder, const char *path, Following following);

/* Each thread of the keeper's remembers some folders outside the trees. A write must not rely on
 * that.
 */
void lookup_forget_folders(void);

/* The path to give to the kernel. The caller frees it. */
char *lookup_real_path(const Lookup *lookup);

/* Where the layers lie, each in a folder of its own. */
void lookup_set_store(const char *folder);

/* For a path in a layer or the bytecode cache, the end of it that users know; else the path. */
const char *path_as_seen(const char *path);
