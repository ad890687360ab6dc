/* The driver's part: the edits that it offers, and the files as they are with some of those. */
#pragma once

#include "session/fix/choices.h"
#include "session/session.h"

/* Takes the faults out of the array, and adds a choice for each. */
bool drafts_propose(Session *session, GPtrArray *faults, GPtrArray *choices, bool are_later);

typedef struct {
    json_t *files;       /* as the tool `edits` answers */
    GPtrArray *overlays; /* of Overlay, which borrow from those */
    json_t *rewrites;    /* as in Plan */
    char *patch;
    size_t patch_length;
    guint edits;
} EditDraft;

/* With the edits that are made. It refuses those that overlap another. NULL after an error. */
EditDraft *draft_new(Session *session, GPtrArray *choices, const char *folder);
void draft_free(EditDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EditDraft, draft_free)

/* The trees of a draft have blank lines where it adds some, so that all have the same numbers. This
 * moves a fault that was seen in them to its place in the project. */
void draft_move_back(const EditDraft *draft, Fault *fault);
