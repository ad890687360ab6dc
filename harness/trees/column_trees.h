/* Each working tree as the runner knows it: the versions of its files, in the order in which they
 * were saved. Any earlier state of a tree can be built again from those. */
#pragma once

#include "record/column.h"
#include "trees/messages.h"
#include "trees/tree_write.h"

typedef struct {
    TreeWrite write;
    guint number;
    VersionKind kind;
    const char *step; /* interned: see visit_step */
    bool is_by_script;
} FileVersion;

/* Whether Python or pytest keeps this path for itself. */
bool path_is_cache(const char *path);

/* In place of a round of --repeat. */
enum { ROUND_OF_SERVERS = -1, ROUND_APART = -2 };

typedef struct {
    guint layer;
    Column column;
    int round;
    GPtrArray *versions;       /* of FileVersion */
    GHashTable *latest;        /* by path: the last of them that wrote or removed a file */
    GHashTable *changes;       /* see base/path_changes.h */
    GHashTable *early_readers; /* by path: a test file that read it before it had been saved */
    GHashTable *files;         /* the interned paths of the test files that have run in it */
    GHashTable *origins;       /* for trees/visit.c */
    guint taken_from_servers, taken_from_scripts;
} Tree;

/* A file of the project that the trees have in another form. */
typedef struct {
    const char *path;   /* real */
    const char *plain;  /* where its content is for the unedited Paddle and for tools */
    const char *edited; /* and for every other Paddle */
} Overlay;

/* For the trees that are made from now on. It borrows the array of Overlay, which may be NULL. */
void trees_overlay(const GPtrArray *files, const char *unedited_label);

/* Makes it if it is new. */
Tree *tree_of(Column column, int round);

/* One that tree_of does not know, and that its caller frees. */
Tree *tree_new_apart(Column column);
void tree_free(Tree *tree);

/* Those of tree_of, borrowed. */
const GPtrArray *trees_all(void);

/* Frees the columns' trees and versions, for the next run; with `of_servers`, all of them. */
void trees_clear(bool of_servers);

/* Adds a version that the keeper has just saved from this tree. Its texts are copied. */
const FileVersion *tree_add(Tree *tree, FileVersion version);

/* Puts versions of other trees into this one. */
void tree_restore(Tree *tree, const GPtrArray *versions);
