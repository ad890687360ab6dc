/* Writes results.jsonl and the logs, holding the output folder against other runs. */
#pragma once

#include "record/output.h"
#include "record/results.h"

typedef struct Record Record;

/* Keeps other runs out of the folder, which it makes if need be, until the descriptor that it
 * returns is closed; -1 on failure. */
int record_lock(const char *folder, GError **error);

/* Locks the folder, removes the last run's output and writes the first line. */
Record *record_open(const char *folder, const RunInfo *info, GError **error);
void record_close(Record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Record, record_close)

const char *record_folder(const Record *record);

/* Each line is one write, so that a killed run leaves whole lines. */
bool record_line(Record *record, const json_t *line, GError **error);
bool record_cell(Record *record, const Cell *cell, GError **error);
bool record_time(Record *record, const FileTime *time, GError **error);
bool record_scan(Record *record, const Results *results, GError **error);
bool record_end(Record *record, const Results *results, GError **error);

/* Saves output under a name that no other cell or attempt gets, in any shard. Returns that name,
 * relative to the folder, for the caller to free. */
char *record_log(Record *record, const char *test_file, const GString *output, GError **error);

json_t *record_time_line(const FileTime *time);
