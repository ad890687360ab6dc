/* Recorded times: they order a run and balance its shards. */
#pragma once

#include "record/results.h"

typedef struct Timings Timings;

/* From a timings.jsonl or results.jsonl. */
Timings *timings_read(const char *path, GError **error);

/* Those that runs keep in an output folder. Times only set the order, so a fault in them is a
 * warning, and there are then none. */
Timings *timings_of_folder(const char *folder);
void timings_free(Timings *timings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timings, timings_free)

/* Adds a run's times to the folder's history. */
bool timings_keep(const char *folder, const Results *results, GError **error);

/* The names are interned. NULL if the file was never timed in that mode. */
FileTime *timings_find(const Timings *timings, const char *file, const char *mode);

/* The file's seconds over all its modes; negative if it was never timed. */
double timings_seconds(const Timings *timings, const char *file);
