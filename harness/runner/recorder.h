/* Gathers a run's observations, has their verdicts derived, and writes the cells down. */
#pragma once

#include "plan/matches.h"
#include "record/observer.h"
#include "record/record.h"
#include "record/settings.h"
#include "runner/job.h"
#include "trees/visit.h"

typedef struct Recorder Recorder;

/* Where a run's cells go. The runner needs `results` and `matches`. */
typedef struct {
    Results *results;
    Matches *matches;
    Record *record;
    const Observer *observer;
    GHashTable *passed_steps; /* a set of steps_key */
} ResultSinks;

Recorder *recorder_new(const RunOptions *options, ResultSinks sinks);
void recorder_free(Recorder *recorder);

/* As the last job of a file's round closes, the values of its columns are compared. */
void recorder_open_job(Recorder *recorder, const Job *job);
/* Returns NULL, or jobs that must be opened and run before that comparison can end. */
GPtrArray *recorder_close_job(Recorder *recorder, const Job *job, double seconds);

/* Completes the observation with the job's round, its start and a log of `output`, which may be
 * NULL. Returns whether the cell is to be tried again, which only one that `may_retry` is. */
bool recorder_add(Recorder *recorder, const Job *job, const PlannedCell *cell,
                  Observation observation, const GString *output, bool may_retry);

/* What the job's processes wrote and read in their working tree, once they have ended. */
void recorder_add_files(Recorder *recorder, const Job *job, Visit *visit);

/* The job's process got past one of its failing_rows without a failure. */
void recorder_add_clean_row(Recorder *recorder, const Job *job, const PlannedCell *row);

/* A remark that does not change the verdict. */
void recorder_note(Recorder *recorder, const Job *job, const PlannedCell *cell, const char *note);

/* Whether the file still has a job. */
bool recorder_is_open(const Recorder *recorder, const TestFile *file);

/* Whether a cell is red for good. */
bool recorder_has_red(const Recorder *recorder);

/* False once something could not be written. */
bool recorder_check(Recorder *recorder, GError **error);

void recorder_count_files(const Recorder *recorder, Progress *progress);
