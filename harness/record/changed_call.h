/* A call of the project that gives something else when it is replayed in another column. */
#pragma once

#include "record/finding.h"

typedef enum { CALL_BREAKS, CALL_DIFFERS, CALL_BENIGN } CallHarm;

/* Each string is interned, and NULL if it is not known. */
typedef struct {
    CallHarm kind;
    Finding finding;
    const char *callee;    /* its name in Paddle */
    const char *case_name; /* of the case that made it */
    const char *found;     /* what differs, in one line */
    const char *error;     /* the first line of what it raises */
    const char *example;   /* lines of plain Paddle that show it */
    json_t *difference;    /* as in Cell, or NULL */
    json_t *rewrites;      /* those that gave the old result on both Paddles, for the driver */
    const char *rewritten; /* its text with the first of them */
    CodeSpan consequence;  /* of a wider integer: the call at which it does harm */

    /* Not recorded. */
    const char *facts; /* as in Observation */
    bool is_unreached; /* the column's own run of the case never came to it */
} ChangedCall;

/* The object's paths may be absolute. */
ChangedCall *changed_call_from_json(const json_t *object);

/* A list is an array of ChangedCall, or NULL while it is empty. It takes the call. */
void changed_calls_add(GPtrArray **list, ChangedCall *call);

/* The first of the list that is of this kind or a graver one, or NULL. */
const ChangedCall *changed_calls_find(const GPtrArray *list, CallHarm kind);

/* As the key "calls" of a cell's line. */
GPtrArray *changed_calls_from_json(const json_t *line);
void changed_calls_to_json(const GPtrArray *list, json_t *line);
