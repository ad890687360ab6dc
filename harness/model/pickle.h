/* Takes a binary pickle apart without unpickling it. A name stays text and a call stays a record of
 * its parts, so nothing in the file can run. Texts and bytes are left in the file. */
#pragma once

#include "base/error.h"
#include "model/arena.h"

#include <stdint.h>
#include <stdio.h>

typedef enum {
    PICKLED_NONE,
    PICKLED_BOOL,
    PICKLED_INTEGER,
    PICKLED_REAL,
    PICKLED_TEXT,
    PICKLED_BYTES, /* also Python 2's str, and an integer of over 64 bits */
    PICKLED_NAME,  /* of a class or a function */
    PICKLED_TUPLE,
    PICKLED_LIST, /* or a set */
    PICKLED_DICT,
    PICKLED_CALL,
    PICKLED_MARK, /* only while the file is read */
} PickledKind;

typedef struct Pickled Pickled;

typedef struct {
    Pickled **at;
    uint32_t count, room;
} PickledItems;

struct Pickled {
    PickledKind kind;
    bool has_keys; /* its items are keys and values in turn */
    bool is_open;  /* for a walk, since a container can hold itself */
    /* Of a container, or of what a call makes. */
    PickledItems items;
    union {
        int64_t integer;
        double real;
        struct {
            uint64_t offset, length;
        };
        const char *name; /* as in "collections.OrderedDict" */
        struct {
            const char *callee; /* "" if it is no name */
            Pickled *arguments, *state;
        };
    };
};

typedef struct {
    FILE *file; /* borrowed */
    Arena *arena;
    Pickled *root;
} Pickle;

typedef enum {
    PICKLE_ANYTHING,
    PICKLE_ONLY_NAMES, /* dicts, texts and flags, which are safe for Python to load too */
} PickleContent;

/* Reads the `size` bytes of `file`. The messages are written to follow the file's name. */
Pickle *pickle_parse(FILE *file, uint64_t size, PickleContent allowed, GError **error);
void pickle_free(Pickle *pickle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pickle, pickle_free)

/* The rest take NULL for an object, so that a path into the pickle needs one check, at its end. */
static inline bool pickled_is(const Pickled *object, PickledKind kind) {
    return object && object->kind == kind;
}

static inline Pickled *pickled_item(const Pickled *object, size_t index) {
    return object && index < object->items.count ? object->items.at[index] : NULL;
}

/* A text or bytes, for the caller to free. NULL if it is longer than a name may be. */
char *pickled_text(const Pickle *pickle, const Pickled *object);

/* The value of a dict's key, or NULL. */
Pickled *pickled_get(const Pickle *pickle, const Pickled *dict, const char *key);
