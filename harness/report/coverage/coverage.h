/* coverage.info and its pages, by way of lcov and genhtml. Each mode is one of lcov's tests. */
#pragma once

#include "base/error.h"

typedef struct {
    GString *trace;     /* tracefiles, one after the other */
    GString *converted; /* FIRST, LAST, NAME and PATH of each body that AST or SOT converted */
} Coverage;

Coverage *coverage_new(void);
void coverage_free(Coverage *coverage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Coverage, coverage_free)

/* Adds what gcov's counters below GCOV_PREFIX=`prefix` say of files at or under `sources`. */
bool coverage_add_gcov(Coverage *coverage, const char *prefix, const char *mode,
                       const GPtrArray *sources, GError **error);

/* Adds a tracefile and a list of converted bodies, if they exist. Paths below `root`, the root
 * where they were made, are moved to this one; it may be NULL. */
void coverage_add_files(Coverage *coverage, const char *trace, const char *converted,
                        const char *root);

/* Fails if a file of the user's is where coverage_write would write. */
bool coverage_check_folder(const char *folder, GError **error);

/* Writes coverage.info and coverage/ into the folder, and prints the totals. */
bool coverage_write(const Coverage *coverage, const char *folder, GError **error);

/* The same for the sum of several output folders, a NULL-terminated vector. It does nothing if
 * none has a coverage.info. Call it before reports_write, whose page links to the result. */
bool coverage_join(const char *const *folders, const char *folder, GError **error);

/* A part of coverage_write. Writes modes.html, only-legacy.txt and only-pir.txt beside genhtml's
 * pages; prints the totals. */
bool coverage_modes_write(const Coverage *coverage, const char *pages, GError **error);
