/* Turns a Trace into a stored set of inputs with their states, and finds what has changed in one.
 */
#pragma once

#include "reuse/inputs/file_digests.h"
#include "reuse/trace.h"

typedef enum {
    INPUT_CONTENT = 'c',
    INPUT_MODULE = 'm',
    INPUT_PROBE = 'p',
    INPUT_LINK = 'k',
    INPUT_LISTING = 'l',
    INPUT_LOOKUP = 'i',
    INPUT_VARIABLE = 'v',
} InputKind;

/* It lasts for one transaction, and takes each input as it finds it first. */
typedef struct {
    Database *database;
    FileDigests *digests;
    const char *out;          /* the output folder */
    const GPtrArray *pythons; /* the programs that must be able to compile a changed module */

    GHashTable *folders; /* for state_of_lookup */
    GHashTable *checked; /* by the id of an input or a set */
    GHashTable *saved;   /* the ids of inputs */
    GHashTable *servers; /* a SavedSet for each inherited Trace */
} InputSets;

typedef struct {
    GArray *ids; /* of uint64_t */
    bool reads_docstrings;
    const char *obstacle; /* interned: why these may not be all the inputs that it had; or NULL */
} SavedSets;

/* Within a transaction that writes. The caller frees the array. */
SavedSets input_sets_save(InputSets *sets, const Trace *trace);

/* What has changed, as interned words; NULL if nothing has. `root` is the one at the time. */
const char *input_set_change(InputSets *sets, uint64_t id, bool reads_docstrings, const char *root);

/* Removes the inputs and outlines that only other sets than these need. */
void input_sets_prune(InputSets *sets, GHashTable *live_ids);

/* Reads the next member of a stored set. */
typedef struct {
    const guint8 *at, *end;
    uint64_t id;
    const guint8 *parts; /* a bit for each part of a module's outline */
    uint16_t size;
} SetCursor;

bool set_cursor_next(SetCursor *cursor);

static inline bool parts_have(const guint8 *parts, guint size, guint place) {
    return place / 8 < size && parts[place / 8] >> place % 8 & 1;
}

/* The state of an input as it is stored: keyed, unless it is a file's digest, which is already. */
uint64_t input_state_keyed(InputKind kind, const char *name, uint64_t state);

/* What a process looked for in vain may be any text, such as a password that it took for the name
 * of a file. So such a name is stored sealed. */
bool input_name_is_sealed(InputKind kind, uint64_t state);
uint64_t input_id(InputKind kind, const char *name, uint64_t state);
