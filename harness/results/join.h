/* Joins the records of several runs or shards into one. */
#pragma once

#include "results/record.h"

typedef struct {
    GPtrArray *parts;   /* of Results */
    GPtrArray *folders; /* of each part */
    GPtrArray *gaps;    /* a sentence for each part that is missing, cut short or out of place */
} Parts;

/* Fails only if no record can be read, or one shard is there twice. */
Parts *parts_read(char **paths, GError **error);
void parts_free(Parts *parts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Parts, parts_free)

/* A header for the whole, with the gaps under "gaps". */
json_t *parts_header(const Parts *parts);

/* Moves the cells, times and logs into the record and the results. A cell that two parts have keeps
 * its worse verdict. */
bool parts_join(Parts *parts, Record *record, Results *whole, GError **error);

/* The exit status of the whole. */
int parts_judge(const Parts *parts, const Results *whole);
