/* Makes the plan for a command line: loads the rules, finds the files and chooses interpreters. */
#pragma once

#include "plan/plan.h"

typedef struct {
    Settings settings;
    GPtrArray *interpreters;     /* if set, in place of those that the settings name */
    const LastFailed *failed_in; /* as in Plan; borrowed */
    bool uses_store;             /* to remember pytest's choice of files */
} PlanRequest;

Plan *plan_new(const PlanRequest *request, GError **error);
