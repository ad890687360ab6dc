/* How the processes of one task are set up, in one to-static mode or none. */
#pragma once

#include "plan/plan.h"
#include "rules/policy.h"

typedef struct {
    const Plan *plan;
    Task task;
    Column column;
    Policy policy;         /* of the file as a whole */
    double timeout;        /* for import, module fixtures and exit */
    GPtrArray *early;      /* NAME=VALUE: in place before the interpreter starts */
    GPtrArray *late;       /* NAME=VALUE: set in the child, so that it can share a warm parent */
    GPtrArray *paths;      /* absolute: the file's folder, then those of the path rules */
    GPtrArray *preload;    /* module names */
    const char *parent;    /* interned; equal for the setups that can share a warm parent */
    const char *placed_by; /* for Cell.placed_by */
    const char *resource;  /* interned NAME=VALUE that a resource rule has handed out, or NULL */
} Setup;

/* Counted by reference. */
Setup *setup_new(const Plan *plan, const Task *task, const char *to_static, const char *resource);
Setup *setup_ref(Setup *setup);
void setup_unref(Setup *setup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Setup, setup_unref)

/* The inherited environment without the IR flags, then the early variables. The caller frees it. */
char **setup_environment(const Setup *setup);

/* Takes an environment, and returns it with each NAME=VALUE set. */
char **environment_with(char **environment, const GPtrArray *variables);

/* Under --coverage, the folder into which children write their counts. */
#define COVERAGE_VARIABLE "IRMATRIX_COVERAGE"
