/* A run as the user sees it: status lines, the record, the summary and the reports. */
#pragma once

#include "cli/run_args.h"
#include "runner/runner.h"
#include "session/reuse.h"

/* A run whose cells are in, and whose record is still open. */
typedef struct {
    Runner *runner;
    const RunArgs *args;
    const Plan *plan;
    ResultSinks sinks;
} FinishedRun;

/* Looks into the failures. False ends the run with the error. */
typedef bool RunExaminer(const FinishedRun *run, GError **error);

/* The usual one: it finds their causes. */
RunExaminer recorded_explain;

/* Runs these files of the plan, into empty results, and returns the exit status. */
int recorded_run(Runner *runner, const RunArgs *args, const Plan *plan, const GPtrArray *files,
                 Results *results, RunExaminer *examine);

/* The same, for a caller that has found out already which of them must run. */
int recorded_run_reusing(Runner *runner, const RunArgs *args, const Plan *plan,
                         const GPtrArray *files, Results *results, RunExaminer *examine,
                         Reuse *reuse);

/* Ends a record whose cells are all in: writes its last line, the summary, the timings and the
 * reports. `status` is what the run came to so far; the final one is returned. */
int recorded_finish(Record *record, Results *results, int status, bool verbose);

/* The cells that the plan would run, as notrun, with those that it would not. */
Results *recorded_listing(Runner *runner, const RunArgs *args, const Plan *plan,
                          const GPtrArray *files, GError **error);

/* A -k such as "not found" may be part of a case's name, which only a listing shows. It is read as
 * an expression if it is not. */
bool recorded_choose_expressions(Runner *runner, const RunArgs *args, Plan *plan, GError **error);
