/* What a working tree has changed. It lies over the originals, which are only ever read.
 *
 * A file that was written lies in the layer's folder, under its whole absolute path. A path that
 * was removed is in `hidden`. Functions that return an int give 0 or an errno. */
#pragma once

#include "trees/messages.h"

#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>

#define MAX_COPIED_BYTES ((off_t)MAX_COPIED_GIB << 30)

/* The errno for more than that. SQLite, for one, then opens the file for reading. */
#define TOO_LARGE EROFS

/* A log that is larger is not copied for each process that adds to it. */
enum { LARGE_LOG_BYTES = 1 << 20 };

typedef struct {
    char *folder;
    GHashTable *hidden; /* paths at and below which the originals are out of sight */
    bool has_files;
} Layer;

/* One path, as the processes in a tree see it. */
typedef struct {
    char path[PATH_MAX]; /* absolute, without links in its folders */
    bool is_covered;
    bool is_hidden;
    bool in_layer;
    bool in_original;   /* and not hidden */
    int why_absent;     /* an errno */
    struct stat status; /* the layer's, if it is there; st_mode is 0 if it is nowhere */
} Entry;

/* Fills in the entry for its path. */
void layer_examine(const Layer *layer, Entry *entry);

/* The caller frees it. */
char *layer_path(const Layer *layer, const char *path);

/* A folder that both have is opened as the original, so that its inode never changes. */
static inline bool entry_is_merged(const Entry *entry) {
    return entry->in_layer && entry->in_original && S_ISDIR(entry->status.st_mode);
}

static inline bool entry_is_moved(const Entry *entry) {
    return entry->in_layer && !entry_is_merged(entry);
}

/* Whether the layer has all the folders above this path, and none of them as a link. */
bool layer_has_parents(const Layer *layer, const char *path);

/* Makes that so. */
int layer_make_parents(Layer *layer, const char *path);

/* Gives the layer a file of its own to change, with the same content unless `is_emptied`. */
int layer_own(Layer *layer, Entry *entry, bool is_emptied);

/* For a file that the layer gets. An export to X.json and X.pdiparams hides the X.pdmodel that an
 * earlier one has left in the project, which would otherwise pass for its result. */
void layer_hide_older_export(Layer *layer, const char *path);

/* Marks a file of the layer's that has been linked elsewhere, so that layer_own copies it. */
void layer_freeze(const Layer *layer, ino_t inode);
bool layer_is_frozen(ino_t inode);

/* False for a frozen file that came from another layer. */
bool layer_wrote(const Layer *layer, ino_t inode);

typedef struct {
    ino_t inode;
    unsigned char type; /* as in struct dirent */
    char name[];
} FolderName;

/* What a folder holds, as FolderName, without . and .. */
GPtrArray *layer_list(const Layer *layer, const Entry *folder);

/* Copies a file, link or empty folder with its mode and times. `limit` is on the bytes copied;
 * a negative one leaves the content out. */
int file_duplicate(const char *from, const char *to, off_t limit);

bool file_is_open_for_writing(const char *path);
