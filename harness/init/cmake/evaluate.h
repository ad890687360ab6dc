/* Follows CMake files far enough to know their tests. It starts no program and writes no file. */
#pragma once

#include "init/cmake/ctests.h"
#include "init/cmake/variables.h"

typedef struct {
    GHashTable *tests;  /* of Ctest, by name */
    GHashTable *faults; /* by absolute folder: the first thing in it that could not be followed */
    GHashTable *passed_over; /* the words of the commands that it does not know */

    /* Private. */
    GHashTable *functions;
    GPtrArray *files;
    CmakeScope top;
    int steps;
} CmakeProject;

/* `definitions` are NAME=VALUE. */
CmakeProject *cmake_project_new(const GPtrArray *definitions);
void cmake_project_free(CmakeProject *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CmakeProject, cmake_project_free)

/* Takes one function from a text, and nothing else. `file` is a literal, for messages. */
void cmake_import_function(CmakeProject *project, const char *text, const char *file,
                           const char *name);

/* Runs a text as if it were a file in /. */
void cmake_run_text(CmakeProject *project, const char *text, const char *file);

/* `folder` is absolute. */
void cmake_add_folder(CmakeProject *project, const char *folder);
