/* Which edits to try, and which to keep. The functions here run nothing. */
#pragma once

#include "record/views/work_list.h"

typedef enum {
    EDIT_NONE,    /* there is none, or none is left */
    EDIT_WAITING, /* for its turn, while the cause of some harm is narrowed down */
    EDIT_TRYING,
    EDIT_KEPT,
} EditState;

/* An item of a work list, with its span in the project as it is. Its texts are interned. */
typedef struct {
    WorkKind kind;
    Finding finding;
    const char *headline, *example;
    char **cases;
    json_t *rewrites; /* as in ChangedCall; NULL if it was not replayed */
} Fault;

Fault *fault_new(const WorkItem *item);
void fault_free(void *fault);

typedef struct {
    Fault *fault;
    bool is_later; /* another fault hid it in the first run */
    bool is_left;  /* the latest run had it */
    json_t *offer; /* the driver's answer: driver/PROTOCOL.md has it under the tool `edits` */
    guint candidate;
    EditState state;
    guint turn; /* when it began to wait */
    bool has_green_case;
    const char *reason; /* why it is not edited */
} Choice;

/* An array of Choice. */
GPtrArray *choices_new(void);

/* Takes the fault, and a reference to the offer. */
void choices_add(GPtrArray *choices, Fault *fault, json_t *offer, bool is_later);

/* The choice that is about the same fault, or NULL. */
Choice *choices_find(const GPtrArray *choices, const Fault *fault);

static inline bool choice_is_made(const Choice *choice) {
    return choice->state >= EDIT_TRYING;
}

/* The edit that it has come to, or NULL. */
json_t *choice_edit(const Choice *choice);

/* Goes on to its next edit, if it has one. */
void choice_refuse(Choice *choice, const char *reason);

/* What a run with the edits that are made has shown. */
typedef struct {
    GPtrArray *on_new, *on_old; /* of Fault */
    GHashTable *green;          /* the interned cases that agree on the new Paddle, */
    GHashTable *were_green;     /* and those that have done so before */
} Trying;

/* Returns whether an edit has done harm, so that the run's other faults may be its doing. */
bool choices_judge(GPtrArray *choices, const Trying *trying);

/* Lets the next edits that wait be tried, if no other is. Returns whether any is to be tried. */
bool choices_go_on(GPtrArray *choices);

/* Refuses the edits for which there is no proof, and returns whether there were any. */
bool choices_drop_unproven(GPtrArray *choices);

/* At the end, a suspect whose own edit has been kept for another fault is edited too. */
void choices_share_edits(GPtrArray *choices);

/* As the record has it. */
json_t *choice_to_json(const Choice *choice, bool is_applied);
