/* Finds test files without importing or running any. */
#pragma once

#include "base/error.h"

typedef enum { CASES_PYTHON, CASES_CMOCKA } CaseKind;

typedef struct {
    const char *path;     /* interned, relative to the root */
    char *program;        /* the absolute path of a cmocka program; NULL for Python */
    GPtrArray *selectors; /* the CASE parts of its PATH::CASE operands; NULL for all cases */
    GPtrArray *patterns;  /* the rules that match it, once it is part of a plan */
    CaseKind kind;
    bool named; /* by an operand of its own, not only found in a folder */
} TestFile;

/* An array of TestFile, sorted by path. Each operand is PATH[::CASE] as the user typed it. */
GPtrArray *discover(char **operands, GError **error);
