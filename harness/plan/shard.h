/* Splits a run's files into shards. A file is never split, so that its columns meet, and nor
 * are files that come after one another. */
#pragma once

#include "plan/test_files.h"
#include "store/timings.h"

typedef struct {
    int index; /* from 1 */
    int count;
} Shard;

bool shard_parse(const char *typed, Shard *shard, GError **error);

/* The shard's own files, borrowed. They depend only on the paths and on `timings`, which may be
 * NULL. *digest, for the caller to free, is equal between runs that split the same way. */
GPtrArray *shard_files(const GPtrArray *files, Shard shard, const Timings *timings, char **digest);
