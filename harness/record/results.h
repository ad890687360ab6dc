/* A run's record in memory. docs/results.md describes the lines. */
#pragma once

#include "record/cell.h"
#include "record/run_info.h"

/* The time that one file took in one mode, import and exit included. */
typedef struct {
    const char *file; /* interned */
    const char *mode; /* interned */
    double seconds;
    bool failed;
} FileTime;

typedef struct Results {
    RunInfo info;
    GPtrArray *cells; /* of Cell, in the order of their first lines */
    GArray *times;    /* of FileTime */
    bool complete;    /* it has its "end" line */
    int exit_status;  /* EXIT_RED while it is incomplete */
    double seconds;
    GPtrArray *suspects;      /* the findings of an upgrade's scan */
    json_t *edits;            /* the record's line on what --diff or --fix came to; or NULL */
    json_t *source_calls;     /* the calls into Paddle that it saw: keys by file; or NULL */
    struct Results *baseline; /* or NULL; see record/views/baseline.h */
    GHashTable *index;        /* private */
} Results;

/* `info` may be NULL. */
Results *results_new(const RunInfo *info);
void results_free(Results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)

Cell *results_find(const Results *results, const char *file, const char *name, Column column);

/* Takes the cell. It replaces an earlier one in the same place; the one now held is returned. */
Cell *results_put(Results *results, Cell *cell);

/* Flaky is red too if the run had --fail-on-flaky. A failure that the baseline knows is not. */
bool results_is_red(const Results *results, const Cell *cell);

/* What the cells alone call for: EXIT_GREEN, EXIT_RED or EXIT_NOTHING_RAN. */
int results_judge(const Results *results);

/* It was killed, ended on an error of its own, or lacks a shard. */
bool results_were_cut_short(const Results *results);

/* The set of the interned paths of the files of which every case ran. */
GHashTable *results_whole_files(const Results *results);

/* The interned paths of the files that a run that was cut short may have had more to run of. */
GPtrArray *results_unfinished_files(const Results *results);

/* Sixteen hexadecimal digits, which are the same whenever its record is read. The caller frees
 * them. */
char *results_identity(const Results *results);

/* A shell command that reruns just this cell from the run's working directory. Caller frees it. */
char *results_rerun_command(const Results *results, const Cell *cell);
