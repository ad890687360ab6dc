/* The case patterns that `rules update` may write for one file, and what each would match. */
#pragma once

#include "rules/edit/file_results.h"

typedef struct {
    char *text; /* NULL for the whole file */
    int rank;   /* of two that match the same cells, the lower is written */
    guint cells_by_column[];
} CaseGlob;

typedef struct CaseGlobs CaseGlobs;

CaseGlobs *case_globs_new(const FileResults *file);
void case_globs_free(CaseGlobs *globs);

/* An array of CaseGlob, for the name of one of the file's cells. */
const GPtrArray *case_globs_matching(const CaseGlobs *globs, const char *name);
