/* One system call of a traced thread, from its stop to its end. */
#pragma once

#include "trees/keeper/tracee.h"
#include "trees/keeper/writer.h"
#include "trees/path_calls.h"

/* What the threads of one process have in common. Counted by reference. */
typedef struct {
    LayerWriter *writer;
    GHashTable *listings; /* what is being read from a folder, by descriptor; or NULL */
} TracedProcess;

typedef struct {
    Tracee tracee;
    const PathCall *shape;
    TracedProcess *process;

    enum {
        CALL_PASSES,
        CALL_IS_CHANGED, /* the keeper then sees its end too */
        CALL_IS_ANSWERED,
    } fate;
    long result;
    bool replaces_result; /* of a changed call that succeeds */
    struct stat folder;   /* if st_mode is set, the mode and time to put into the result of stat */
    char *written;        /* the path that it may create, or NULL */
    int lent;             /* a descriptor to close at its end, if it is positive */
} Call;

/* By its place from 1; 0 for none. */
static inline Word call_argument(const Call *call, int place) {
    return place ? call->tracee.arguments[place - 1] : 0;
}

static inline void call_set_argument(Call *call, int place, Word value) {
    call->tracee.arguments[place - 1] = value;
    call->fate = CALL_IS_CHANGED;
}

static inline void call_set_text(Call *call, int place, const char *text) {
    call_set_argument(call, place, tracee_push(&call->tracee, text, strlen(text) + 1));
}

static inline void call_answer(Call *call, long result) {
    call->result = result;
    call->fate = CALL_IS_ANSWERED;
}

static inline Lookup call_new_lookup(const Call *call) {
    return (Lookup){.layer = call->process->writer->layer, .thread = call->tracee.thread};
}
