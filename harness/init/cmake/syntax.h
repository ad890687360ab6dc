/* Splits the text of a CMakeLists.txt into commands. */
#pragma once

#include <glib.h>

typedef enum { CMAKE_UNQUOTED, CMAKE_QUOTED, CMAKE_BRACKETED } CmakeQuoting;

typedef struct {
    char *text; /* with its escapes and variables as written */
    CmakeQuoting quoting;
} CmakeArgument;

typedef struct {
    char *name;           /* in lower case */
    GPtrArray *arguments; /* of CmakeArgument; an inner parenthesis is one too */
    const char *file;
    int line;
} CmakeCommand;

/* An array of CmakeCommand, which borrow `file`; or NULL, with the line that is no command. */
GPtrArray *cmake_parse(const char *text, const char *file, int *bad_line);
