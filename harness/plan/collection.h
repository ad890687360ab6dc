/* The cases that a loader found in one file. */
#pragma once

#include "base/json.h"

typedef struct {
    char *name;        /* with "#2" and so on where the loader repeats a name */
    const char *plain; /* as the loader gave it */
    int occurrence;    /* of the plain name, from 1 */
    const char *group; /* its class or cmocka group, or "" */
    int line;
    const json_t *marks; /* its decorators */

    /* Only pytest's cases have these. */
    const json_t *keywords; /* the names of its pytest marks */
    bool deselected;
} CollectedCase;

/* That of a script, a notebook or a command. */
static inline CollectedCase collection_only_case(const char *name) {
    return (CollectedCase){.name = (char *)name, .plain = name, .occurrence = 1, .group = ""};
}

/* An array of CollectedCase, in the loader's order, from an array of {name, group, line, marks}. It
 * borrows from that array. */
GPtrArray *collection_read(const json_t *cases);
