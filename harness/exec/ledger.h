/* Turns what processes report into verdicts, and writes them down. */
#pragma once

#include "exec/job.h"
#include "exec/options.h"
#include "results/observer.h"
#include "results/record.h"

typedef struct Ledger Ledger;

/* Where a run's cells go. Only `results` is needed. */
typedef struct {
    Results *results;
    Record *record;
    const Observer *observer;
} Outlets;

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

Ledger *ledger_new(const RunOptions *options, Outlets outlets);
void ledger_free(Ledger *ledger);

/* A file is open while it has jobs. As the last one closes, its columns' values are compared. */
void ledger_open_job(Ledger *ledger, const Job *job);
void ledger_close_job(Ledger *ledger, const Job *job, double seconds);

/* Returns whether the case is to be tried again. */
bool ledger_add(Ledger *ledger, const Job *job, const Case *one, const Ending *ending);
void ledger_note(Ledger *ledger, const Job *job, const Case *one, const char *note);

/* Whether a cell is red for good. */
bool ledger_has_red(const Ledger *ledger);

/* False once something could not be written. */
bool ledger_check(Ledger *ledger, GError **error);

void ledger_count_files(const Ledger *ledger, Progress *progress);
