/* What a run is asked to do: its files, rules, interpreters and modes. */
#pragma once

#include "env/interpreter.h"
#include "plan/last_failed.h"
#include "plan/test_files.h"
#include "record/results.h"
#include "rules/rules.h"

typedef struct {
    Settings settings;
    const LastFailed *failed_in; /* with --failed */
    const char *store_folder;    /* if set, pytest's choice of files is remembered there */
    Rules *rules;
    GPtrArray *files;        /* of TestFile */
    GPtrArray *interpreters; /* of Interpreter; NULL if no file is Python */
    GPtrArray *modes;        /* interned names from --mode; NULL if it was not given */
    GPtrArray *to_static;    /* the same for --to-static */
    const char *platform;
    Isolation isolation;
    GHashTable *left_out; /* as in TestFiles */
    GPtrArray *searched;  /* as in Discovery */
    char *accounts; /* a folder, once an upgrade has begun to follow the cases that may do less */
    json_t
        *rewrites; /* the calls that are edited in all columns but the first; borrowed, or NULL */
    GPtrArray *pytest_arguments; /* the words of -m and --pytest-args */
} Plan;

/* One file under one interpreter and mode. Its cases are known only once it has been loaded. */
typedef struct {
    const TestFile *file;
    const Interpreter *python; /* NULL for cmocka */
    const char *mode;          /* interned */
    GHashTable *names;         /* if set, just these cases, together in one process; borrowed */
    const Column *only;        /* if set, just the cells of this column; borrowed */
    json_t *experiment;        /* if set, the driver undoes these changes of Paddle; borrowed */
    char **shared; /* interned JSON for each server that adds imports to the one before; or NULL */
    bool skips_paddle; /* its file is not expected to use a fork server's Paddle */
    bool is_needed;    /* another comes after it, so all its cases run */
    bool is_followed;  /* its cases are followed line by line, which takes longer */
    bool lacks_files;  /* and are known to leave out or spoil a file on the new Paddle */
    bool skips_replay; /* it is a rerun whose calls would say nothing new */
    bool failed_last;
} Task;

static inline bool task_replays_calls(const Plan *plan, const Task *task) {
    return plan->settings.compare_values && task->python && !task->skips_replay &&
           task->file->kind != CASES_MODEL;
}

void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* By its interned path; NULL if the plan has no such file. */
const TestFile *plan_file(const Plan *plan, const char *path);

/* An array of Task for the given files of the plan. */
GPtrArray *plan_tasks(const Plan *plan, const GPtrArray *files);

ConditionContext plan_condition_context(const Plan *plan, const Interpreter *python, Column column);

/* The mode of the process that gives the file's cells in this column. It is the column's own,
 * except for a suffixed file. */
const char *plan_process_mode(const Plan *plan, const TestFile *file, Column column);
