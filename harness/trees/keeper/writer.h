/* Some processes in one tree, and the changes that they make. A function that takes a Lookup does
 * the keeper's part of a system call on a covered path, and returns 0 or an errno. */
#pragma once

#include "trees/keeper/lookup.h"

/* What was at a path before the writer came to it. */
typedef struct {
    struct stat status;
    bool is_replaced; /* so it counts as written even if its size and time are the same */
} Touch;

typedef struct {
    Layer *layer;
    GHashTable *touched; /* Touch by path, since it was last saved */
    GHashTable *read;    /* the paths that it found in the layer, in that time */
    GHashTable *refused; /* and those that were too large to copy */
} LayerWriter;

/* Counted by reference, since a process that is being killed may outlast its visit. */
LayerWriter *writer_new(Layer *layer);
void writer_unref(void *writer);

/* Held for reading to look at any layer, and for writing to change one. */
extern GRWLock layers_lock;

void writer_touch(LayerWriter *writer, const Entry *entry, bool is_replaced);

/* The lock for reading is enough for this one. */
void writer_note_read(LayerWriter *writer, const Entry *entry);

/* After these three, the kernel can make the call on the path in the layer. */
int writer_open(LayerWriter *writer, Lookup *lookup, int flags);
int writer_change(LayerWriter *writer, Lookup *lookup);
int writer_create(LayerWriter *writer, Lookup *lookup);

/* These two make the call. One side of a renaming may be outside the tree. */
int writer_remove(LayerWriter *writer, Lookup *lookup, bool is_folder);
int writer_rename(LayerWriter *writer, Lookup *from, Lookup *to, unsigned flags);
