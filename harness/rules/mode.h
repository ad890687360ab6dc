/* Modes: named sets of variables that are in place before Paddle is imported. */
#pragma once

#include "base/error.h"

typedef struct {
    const char *name;
    const char *const *variables; /* NAME=VALUE, ending with NULL */
} Mode;

/* Both end with an empty entry. */
extern const Mode BUILT_IN_MODES[];
extern const Mode TO_STATIC_MODES[];

/* The modes of a run without --mode, ending with NULL. */
extern const char *const DEFAULT_MODES[];

/* The variables that choose the IR. No case inherits them. */
extern const char *const IR_FLAGS[];

/* By name, in any letter case; the error suggests one. */
const Mode *mode_find(const Mode *modes, const char *name, GError **error);
