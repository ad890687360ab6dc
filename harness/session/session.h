/* A plan and the runner that runs it, for as long as a command needs them. */
#pragma once

#include "plan/make_plan.h"
#include "runner/runner.h"

typedef struct {
    Plan *plan;
    Runner *runner;
    bool owns_runner;
    RunOptions options;
    GPtrArray *tasks; /* of the run, once it has chosen them; a trial sets up its processes alike */
    ResultSinks sinks;       /* where the run's own cells go */
    GHashTable *unexplained; /* a set of the failures on which experiments were made in vain */
    GError *error;           /* once it is set, nothing more runs */
} Session;

/* It makes a runner of its own unless it is lent one. */
Session *session_new(const PlanRequest *request, Runner *runner, GError **error);
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

/* Whether it has had neither an error nor a signal. */
bool session_is_sound(const Session *session);

/* Says what it goes on to, as in "scanning the source". */
void session_announce(const Session *session, const char *activity);

/* For one that is not: prints any error, and returns the exit status. */
int session_exit(const Session *session);

/* The cells that these files would run, as notrun, with those that they would not. */
Results *session_list(Session *session, const GPtrArray *files);
