/* Finds test files by their names and by the rules, without importing or running any. */
#pragma once

#include "plan/test_files.h"
#include "record/settings.h"

/* A folder in which pytest has the last word on which Python files are tests. */
typedef struct {
    char *path;     /* absolute */
    bool testpaths; /* it is the root, and pytest is to be asked with no operand */
} PytestFolder;

typedef struct {
    TestFiles *found;
    GPtrArray *pytest_folders;
    GPtrArray *searched; /* the absolute folders that were asked for */
} Discovery;

/* Finds the operands and the steps. Without either, the testpath rules say where the tests are;
 * without any, cases/ if it exists; else the root. */
bool discover(Discovery *discovery, const Settings *settings, const Rules *rules, GError **error);

/* Adds a file or a command that another comes after, unless it is there. `path` is from the root.
 */
TestFile *discover_predecessor(Discovery *discovery, const Settings *settings, const Rules *rules,
                               const char *path, GError **error);

void discovery_clear(Discovery *discovery);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Discovery, discovery_clear)
