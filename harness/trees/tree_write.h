/* What a process left of one file in its working tree. */
#pragma once

typedef struct {
    const char *path;    /* from the root; it may start with ../ */
    const char *content; /* a file that stays as it is until the run ends; NULL if it was removed */
    const char *name;    /* of the case that wrote it; NULL for an import or a fixture */
    const char *file;    /* interned: the test file that wrote it; NULL for a fork server */
} TreeWrite;
