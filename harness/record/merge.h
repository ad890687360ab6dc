/* Joins the records of several runs or shards into one. */
#pragma once

#include "record/record.h"

typedef struct {
    GPtrArray *parts;   /* of Results */
    GPtrArray *folders; /* of each part */
    GPtrArray *gaps;    /* a sentence for each part that is missing, cut short or out of place */
} MergeInputs;

/* Fails only if no record can be read, or one shard is there twice. */
MergeInputs *merge_inputs_read(char **paths, GError **error);
void merge_inputs_free(MergeInputs *parts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MergeInputs, merge_inputs_free)

/* The description of the whole. */
RunInfo merge_inputs_info(const MergeInputs *parts);

/* Moves the cells, times and logs into the record and the results. A cell that two parts have keeps
 * its worse verdict. Without a record, only the results get them. */
bool merge_inputs_join(MergeInputs *parts, Record *record, Results *whole, GError **error);

/* The exit status of the whole. */
int merge_inputs_judge(const MergeInputs *parts, const Results *whole);

/* Reads the first of the records, joined with those after it that are shards of the same run. */
Results *merge_read_next_run(char **paths, guint *taken, GError **error);
