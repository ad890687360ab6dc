/* How the processes of one task are set up, in one to-static mode or none. */
#pragma once

#include "plan/plan.h"
#include "rules/policy.h"

typedef struct {
    const Plan *plan;
    Task task;
    Column column;
    Policy policy;          /* of the file as a whole */
    double timeout;         /* for import, module fixtures and exit */
    GPtrArray *early;       /* NAME=VALUE: in place before the interpreter starts */
    GPtrArray *late;        /* NAME=VALUE: set in the child, so that it can share a fork server */
    GPtrArray *paths;       /* absolute: the file's folder, then those of the path rules */
    char *cwd;              /* absolute */
    GPtrArray *preload;     /* module names */
    const char *server_key; /* interned; equal for the specs that can share a fork server */
    char **servers; /* the keys of the servers that it is forked through, ending with that one */
    const char *placed_by; /* for Cell.placed_by */
    const char *resource;  /* interned NAME=VALUE that a resource rule has handed out, or NULL */
    const Rule *resource_rule; /* the file's own, or the one that hands out GPUs; or NULL */
    bool uses_cuda;            /* so each of its processes must import Paddle itself */
    bool needs_paddle;
} ProcessSpec;

/* Counted by reference. */
ProcessSpec *process_spec_new(const Plan *plan, const Task *task, const char *to_static,
                              const char *resource);
/* The same, with only the first `levels` of its shared imports. */
ProcessSpec *process_spec_sharing(const ProcessSpec *spec, guint levels);
ProcessSpec *process_spec_ref(ProcessSpec *spec);
void process_spec_unref(ProcessSpec *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProcessSpec, process_spec_unref)

/* The inherited environment without the IR flags, then the early variables. The caller frees it. */
char **process_spec_environment(const ProcessSpec *spec);

/* Takes an environment, and returns it with each NAME=VALUE set. */
char **environment_with(char **environment, const GPtrArray *variables);

/* Under --coverage, the folder into which children write their counts. */
#define COVERAGE_VARIABLE "IRMATRIX_COVERAGE"
