/* How a run tells whoever is watching what happens, as it happens. */
#pragma once

#include "record/cell.h"

typedef struct {
    const char *file;
    const char *name; /* "" outside any case */
    Column column;
    double seconds;
} Running;

typedef struct {
    guint files_done;
    guint files;
    GArray *running; /* of Running */
} Progress;

typedef struct {
    void (*attempt)(void *data, const Cell *cell, const Attempt *attempt, bool will_retry);
    void (*tick)(void *data, const Progress *progress); /* many times a second */
    void *data;
} Observer;
