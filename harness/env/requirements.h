/* What --with asks for, as one list for pip that leaves Paddle itself out. */
#pragma once

#include "base/error.h"

typedef struct {
    GPtrArray *lines;    /* of a requirements file that includes no other */
    GPtrArray *origins;  /* where each came from, as FILE:LINE or "--with" */
    GPtrArray *projects; /* absolute folders, or their pyproject.toml, each with any [extras] */
    GChecksum *digest;   /* of all that decides what is installed */
} Requirements;

/* Each of `typed` is a requirement, a requirements file or a project's folder. */
Requirements *requirements_read(char **typed, GError **error);
void requirements_free(Requirements *requirements);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Requirements, requirements_free)

/* Whether a requirement, or the name of an installed package, is a build of Paddle. */
bool requirement_is_paddle(const char *requirement);

/* pip's complaint about the file that held the lines, with their origins. The caller frees it. */
char *requirements_name_origins(const Requirements *requirements, const char *path,
                                const char *complaint);
