/* The files under the root that rules can name, found without opening any. */
#pragma once

#include "rules/rules.h"

typedef struct {
    GPtrArray *tests; /* test_*.py and test_*.c: paths from the root, in name order */
    GPtrArray *all; /* those, and other Python files, notebooks, programs and commands, which run if
                       named */
    GArray *sketches; /* private: one for each test */
} TestIndex;

TestIndex *test_index_new(void);
void test_index_add(TestIndex *tests, const char *path);
/* With the commands of the rules, which may be NULL. */
TestIndex *test_index_scan(const Rules *rules);
void test_index_free(TestIndex *tests);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestIndex, test_index_free)

/* The files that a stem, a path or a glob of either names, borrowed. */
GPtrArray *test_index_find(const TestIndex *tests, const char *file_glob);

/* The stem, or for a text with a '/' the path, that was most likely meant; else NULL. The caller
 * frees it. */
char *test_index_nearest(const TestIndex *tests, const char *text);

/* Calls `visit` with the path of each file below a folder of the root, in name order. In build
 * folders, which hold copies of tests, it sees programs only. */
typedef void PathVisitor(const char *path, bool executable, void *data);
void test_index_walk(const char *folder, PathVisitor *visit, void *data);
