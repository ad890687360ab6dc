/* Reruns one cell with chosen neighbours, one process at a time, and counts how often it is red. */
#pragma once

#include "runner/runner.h"

typedef struct {
    Runner *runner;
    const Plan *plan;
    const Task *task;
    const Task *beside; /* if set, it runs too, so that values are compared with its own */
    Column column;
    const char *name;   /* "" for the file's own row */
    GPtrArray *others;  /* names of the file's other cases in this column, in the loader's order */
    char *failure;      /* the first line of the first red message seen */
    Verdict verdict;    /* the last verdict seen that was not red */
    bool ignores_xfail; /* red is what fails, whatever was expected */
    GError *error;      /* once set, trials do nothing */
} RerunTarget;

static inline bool case_is_in_class(const char *name, const char *class_name) {
    return g_str_has_prefix(name, class_name) && name[strlen(class_name)] == '.';
}

/* The task that made a cell, narrowed to its column. */
Task rerun_task_of(const Plan *plan, const Cell *cell);

/* Runs the subject with these neighbours, and returns whether it or its class's row was red. */
bool rerun_is_red(RerunTarget *target, const GPtrArray *neighbours);

/* The same, returning the cells. There are none after an error. */
Results *rerun_results(RerunTarget *target, const GPtrArray *neighbours);
