/* The description of a run, which is the first line of its record. Everything in it is interned, so
 * it is copied by assignment and never freed. What a record does not say is NULL. */
#pragma once

#include "record/settings.h"

typedef enum { RUN_PLAIN, RUN_UPGRADE, RUN_WATCHED } RunKind;

/* One of the run's interpreters. */
typedef struct {
    const char *label;
    const char *version, *python_version, *numpy_version;
    char **chosen_by; /* --paddle or --python, and its value */
    char **withs;
} PaddleInfo;

typedef struct {
    int index, count;  /* 0 if the run is no shard */
    const char *split; /* equal for runs that split the same files in the same way */
    char **agreed;     /* pairs of a name and a value, on which all the shards must agree */
    bool may_be_empty;
} ShardInfo;

typedef struct {
    RunKind kind;
    const char *from, *to; /* the labels of an upgrade's Paddles */
    const char *id, *started, *platform;
    const char *root;
    const char *cwd; /* from the root */
    const char *commit;
    bool modified;  /* the checkout differed from that commit */
    char **command; /* the words that start `run` */
    Settings settings;
    const PaddleInfo *paddles; /* up to one without a label */
    char **files;      /* that it set out to run, so that --failed can finish a killed run */
    char **cases;      /* pairs of a file and the CASE of one of its operands */
    char **step_files; /* scripts and the like, and the files that an order links */
    char **left_out;   /* pairs of a file and the reason */
    char **changed;    /* under --changed and watch, pairs of a file and why it ran */
    char **searched;   /* the folders of which it ran every test */
    bool reran_failed; /* it ran all the cases under each row that was red */
    ShardInfo shard;
    char **gaps;  /* in a merged run: a sentence for each part that is missing or out of place */
    char **parts; /* and the identities of its shards */
} RunInfo;

#define EACH_PADDLE(paddle, info)                                                                  \
    for (const PaddleInfo *paddle = (info)->paddles; paddle && paddle->label; paddle++) // NOLINT

/* All its fields are NULL if the run has no such label. */
PaddleInfo run_info_paddle(const RunInfo *info, const char *label);

/* Adds it, or replaces the one with that label. */
void run_info_put_paddle(RunInfo *info, const PaddleInfo *paddle);

/* The value of --mode that gives `run` the same modes. */
char **run_info_modes(const RunInfo *info);

/* Fills in the settings that were not typed, as that run had them. */
void run_info_recall(const RunInfo *info, Settings *settings);

/* The words of `run` for one of its interpreters, or with NULL for all its columns. */
char **run_info_column_words(const RunInfo *info, const PaddleInfo *paddle);
