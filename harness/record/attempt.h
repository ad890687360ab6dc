/* One try at a cell with its verdict, as the record has it. */
#pragma once

#include "base/error.h"
#include "base/json.h"
#include "verdict/derive.h"

/* The strings are UTF-8 and may hold control characters. */
typedef struct {
    Verdict verdict;
    ExpectationSource expected_by; /* what changed the verdict, if anything did, */
    Verdict observed;              /* and what it was before */
    Phase phase;                   /* of a failure */
    double start;                  /* seconds since 1970; 0 if it never started */
    double seconds;
    char *message;          /* the cause on its first line, then any traceback; never NULL */
    char **causes;          /* NULL unless that line is not the only one: see attempt_headlines */
    const char *exception;  /* interned, or NULL */
    Frame site;             /* see site_of */
    char *facts;            /* as in Observation; not recorded */
    const char *answer;     /* likewise */
    char *reach;            /* likewise */
    const char *blocked_by; /* as in Observation */
    char *log;              /* relative to the output folder; NULL if nothing was printed */
    int line;  /* of the test file: where it failed, else where the case starts; 0 if unknown */
    int round; /* of --repeat, from 0 */
    bool retry;
} Attempt;

/* `file` is the test file's absolute path, and `line` is where the case starts in it. */
Attempt attempt_from(const Judgement *judgement, const Expectations *expected, const char *file,
                     int line);
Attempt attempt_copy(const Attempt *attempt);
void attempt_clear(Attempt *attempt);

/* What really happened, whatever was expected. */
static inline Verdict attempt_observed(const Attempt *attempt) {
    return attempt->expected_by ? attempt->observed : attempt->verdict;
}

/* A line for each way in which it failed, for the caller to free. There is none if it did not fail,
 * or if it is an xfail from a release that did not record the cause. */
char **attempt_headlines(const Attempt *attempt);

/* The message's first line, printable and cut to a readable length. The caller frees it. */
char *attempt_headline(const Attempt *attempt);

/* Adds its keys to the object, and returns that. */
json_t *attempt_to_json(const Attempt *attempt, json_t *object);
bool attempt_from_json(const json_t *object, Attempt *attempt, GError **error);
