/* Finds test files by their names and by the rules, without importing or running any. */
#pragma once

#include "plan/test_files.h"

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

/* Each operand is PATH[::CASE] as the user typed it. With NULL, the testpath rules say where the
 * tests are; without any, cases/ if it exists and `prefers_cases`; else the root. */
bool discover(Discovery *discovery, char **operands, const Rules *rules, bool prefers_cases,
              GError **error);
void discovery_clear(Discovery *discovery);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Discovery, discovery_clear)
