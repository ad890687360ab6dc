/* Finds what the user typed, on the command line or in rules and decorators, that matched nothing.
 */
#pragma once

#include "plan/collection.h"
#include "plan/plan.h"

Matches *matches_new(void);
void matches_free(Matches *matches);

/* Notes a selector, a -k pattern or a rule's Pattern, by its address, as having matched. */
void matches_add(Matches *matches, const void *typed);
bool matches_has(const Matches *matches, const void *typed);

/* Notes the cases of the task's file. `imported` is false if they were only read from its source.
 */
void unmatched_note_cases(const Plan *plan, const Task *task, const GPtrArray *collection,
                          bool imported);

/* Whether the source of a file that was not imported has this case or class. */
bool unmatched_source_has(const Plan *plan, const char *name);

/* Keeps a warning for the end of the run; of those with one key, only the first. */
void unmatched_warn(const Plan *plan, const char *key, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Warns of each label in the condition that no interpreter has. */
void unmatched_check_labels(const Plan *plan, const Condition *condition, const char *place);

/* After a run or a listing of these files: prints the warnings, and an error for each FILE::CASE
 * that picked nothing. Returns whether there was no error. */
bool unmatched_report(const Plan *plan, const GPtrArray *files, const Results *results);
