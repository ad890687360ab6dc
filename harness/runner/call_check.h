/* The replay, for one round of one file: the calls that each case made in its reference column are
 * made again, there and in each other column. */
#pragma once

#include "compare/watched_values.h"
#include "record/changed_call.h"
#include "runner/job.h"
#include "verdict/observation.h"

typedef struct CallCheck CallCheck;

CallCheck *call_check_new(void);
void call_check_free(CallCheck *check);

/* Any try of the run itself, whatever its verdict. */
void call_check_add(CallCheck *check, const Job *job, const PlannedCell *cell,
                    const Observation *observation);

/* Once the round has no more jobs: those of the replays. Later calls give none. */
GPtrArray *call_check_jobs(CallCheck *check, int round);

/* For such a job. driver/PROTOCOL.md has the messages `replay` and `replayed`. */
json_t *replay_describe(const Replay *replay);
void replay_take_answer(Replay *replay, json_t *answer);
void replay_note_failure(Replay *replay, const char *message);

/* What was found of one case in one column. */
typedef struct {
    const PlannedCell *cell; /* the case's own, or the row that stands for it */
    const PlannedCell *reference;
    WatchedResult result;
    bool has_graphs;  /* so that the replay has not seen all that it computes */
    GPtrArray *calls; /* of ChangedCall, or NULL */
    char *reached;    /* as in Cell, or NULL */
} Replayed;

/* Once the jobs have ended, hands each one over. */
void call_check_conclude(const CallCheck *check, void (*take)(void *data, Replayed replayed),
                         void *data);

/* Of a case's cells that have passed, the first in this order is the reference. */
int reference_order(const Plan *plan, const PlannedCell *a, const PlannedCell *b);
