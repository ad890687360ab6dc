/* Finds the fewest patterns and conditions that pick out some of a file's cells. */
#pragma once

#include "rules/edit/file_results.h"

/* What one rule is about. */
typedef struct {
    const char *case_glob;       /* NULL for the whole file */
    char *values[KEY_COUNT];     /* "a,b" for a key that needs a condition, else NULL */
    const char *oldest, *newest; /* if either is set, the bounds to write in place of the Paddles */
    const char *limit;           /* one more condition, as it is written */
    guint example;               /* the index of one of the wanted cells that it picks */
} XfailTarget;

typedef struct Minimizer Minimizer;

/* `all_modes` says that the file ran in every mode that it runs in by default. */
Minimizer *minimizer_new(const FileResults *file, bool all_modes, GError **error);
void minimizer_free(Minimizer *minimizer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Minimizer, minimizer_free)

/* An array of XfailTarget that between them match the wanted cells, and no other. It borrows from
 * the minimizer, and its cost does not grow with the rest of the file. */
GPtrArray *xfail_minimize(const Minimizer *minimizer, const GPtrArray *wanted);
