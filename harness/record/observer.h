/* How a run tells whoever is watching what happens, as it happens. */
#pragma once

#include "record/cell.h"

typedef struct {
    const char *file;
    const char *name; /* "" outside any case */
    Column column;
    double seconds;
    bool is_replay;
} Running;

typedef struct {
    guint files_done;
    guint files;
    GArray *running; /* of Running */
} Progress;

typedef struct {
    /* NULL for one that does not want cells. */
    void (*attempt)(void *data, const Cell *cell, const Attempt *attempt, bool will_retry);
    void (*tick)(void *data, const Progress *progress); /* many times a second */
    void (*phase)(void *data, const char *activity);    /* once the cases have run; interned */
    void *data;
} Observer;
