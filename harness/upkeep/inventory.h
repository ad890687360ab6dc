/* The files under the root that rules can name, found without opening any. */
#pragma once

#include "base/error.h"

typedef struct {
    GPtrArray *tests; /* test_*.py and test_*.c: paths from the root, in name order */
    GPtrArray *all;   /* those, and the other Python files and programs, which run if named */
    GArray *sketches; /* private: one for each test */
} Inventory;

Inventory *inventory_new(void);
void inventory_add(Inventory *inventory, const char *path);
Inventory *inventory_scan(void);
void inventory_free(Inventory *inventory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inventory, inventory_free)

/* The files that a stem, a path or a glob of either names, borrowed. */
GPtrArray *inventory_find(const Inventory *inventory, const char *file_glob);

/* The stem, or for a text with a '/' the path, that was most likely meant; else NULL. The caller
 * frees it. */
char *inventory_nearest(const Inventory *inventory, const char *text);

/* Calls `visit` with the path of each file below a folder of the root, in name order. In build
 * folders, which hold copies of tests, it sees programs only. */
typedef void Visit(const char *path, bool executable, void *data);
void inventory_walk(const char *folder, Visit *visit, void *data);
