/* What standard output shows while a run goes on: a status line for each cell and, on a terminal,
 * what is running now. */
#pragma once

#include "record/observer.h"

/* Which cells get a line. STATUS_USUAL has the red ones and the first few green ones. */
typedef enum { STATUS_NONE, STATUS_RED, STATUS_USUAL, STATUS_ALL } StatusDetail;

typedef struct {
    int column_width;
    StatusDetail detail;
    bool reports_silence; /* without a terminal, standard error says now and then how far it is */

    /* Private. */
    int live_lines;
    gint64 started;
    gint64 last_slow_notice;
    gint64 last_word;
    const char *activity;
    unsigned cells;
    unsigned red_cells;
    unsigned green_lines;
} StatusLines;

Observer progress_begin(StatusLines *lines);
void progress_end(StatusLines *lines);
