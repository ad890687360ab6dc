/* Judges the files that a case wrote in one column against those of the reference column. */
#pragma once

#include "compare/watched_values.h"
#include "written/written.h"

typedef struct WrittenCheck WrittenCheck;

/* The tolerance is as in value_pairs_new. */
WrittenCheck *written_check_new(ColumnNames names, Tolerance tolerance);
void written_check_free(WrittenCheck *check);

/* These come in this order. Each returns whether a difference is left for the next. */
bool written_check_first(WrittenCheck *check, const Written *reference, const Written *other);

/* Only if the case has read an unequal input. An empty or a missing file still counts then. */
bool written_check_inherit(WrittenCheck *check, const char *input);

/* Runs of the reference and of the other column, the first of each from a rerun. */
typedef struct {
    const Written *references[3];
    const Written *others[2];
} WrittenReruns;

/* `is_random` says that two reruns of the reference were not alike. It can be called again, with
 * other reruns. */
bool written_check_confirm(WrittenCheck *check, WrittenReruns runs, bool *is_random);

/* `nudged` is a run of the reference whose parameters were moved by less than the tolerance, or
 * NULL. `values_drift` says that the values which left Paddle drifted apart. */
void written_check_rounding(WrittenCheck *check, const Written *nudged, bool values_drift);

/* Gives up on what is left. */
void written_check_drop(WrittenCheck *check, const char *reason);

/* Adds what was found to the result for the values that left Paddle. */
void written_check_conclude(const WrittenCheck *check, WatchedResult *result);

/* A file that an earlier case wrote differently in the two columns, and that both runs read; or
 * NULL. The caller frees it. */
char *written_unequal_input(const Written *reference, const Written *other);
