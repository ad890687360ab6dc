/* One file's cells in a run, and the fewest patterns and conditions that pick out some of them. */
#pragma once

#include "rules/condition.h"
#include "store/cell.h"

enum { KEY_COUNT = KEY_PADDLE + 1 };

typedef struct {
    const char *path;
    GPtrArray *cells;           /* of Cell, borrowed */
    GPtrArray *seen[KEY_COUNT]; /* the values that its columns have, by ConditionKey */
    bool whole;                 /* no selection left any of its cases out */
    bool all_modes;             /* it ran in every mode that it runs in by default */
} Grid;

typedef struct {
    char *case_glob;         /* NULL for the whole file */
    char *values[KEY_COUNT]; /* "a,b" for a key that needs a condition, else NULL */
    const Cell *example;
} Pick;

Grid *grid_new(const char *path, const char *platform);
void grid_add(Grid *grid, const Cell *cell);
void grid_free(Grid *grid);

/* An array of Pick that between them match the set `wanted` of cells, and no other. */
GPtrArray *grid_pick(const Grid *grid, GHashTable *wanted, GError **error);
