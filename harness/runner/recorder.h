/* Turns what processes report into verdicts, and writes them down. */
#pragma once

#include "runner/job.h"
#include "runner/run_options.h"
#include "store/observer.h"
#include "store/record.h"

typedef struct Recorder Recorder;

/* Where a run's cells go. Only `results` is needed. */
typedef struct {
    Results *results;
    Record *record;
    const Observer *observer;
} ResultSinks;

/* How one try at one case ended, before any expectation is applied. */
typedef struct {
    Verdict verdict;
    const char *message;
    int line;
    double seconds; /* up to now; 0 if it never began */
    bool left_mode;
    const GString *output;
    GPtrArray *values; /* from irmatrix.same, or NULL */
    bool may_retry;
} Ending;

Recorder *recorder_new(const RunOptions *options, ResultSinks sinks);
void recorder_free(Recorder *recorder);

/* A file is open while it has jobs. As the last one closes, its columns' values are compared. */
void recorder_open_job(Recorder *recorder, const Job *job);
void recorder_close_job(Recorder *recorder, const Job *job, double seconds);

/* Returns whether the case is to be tried again. */
bool recorder_add(Recorder *recorder, const Job *job, const PlannedCell *cell,
                  const Ending *ending);
void recorder_note(Recorder *recorder, const Job *job, const PlannedCell *cell, const char *note);

/* Whether a cell is red for good. */
bool recorder_has_red(const Recorder *recorder);

/* False once something could not be written. */
bool recorder_check(Recorder *recorder, GError **error);

void recorder_count_files(const Recorder *recorder, Progress *progress);
