/* What standard output shows while a run goes on: a status line for each cell and, on a terminal,
 * what is running now. */
#pragma once

#include "store/observer.h"

typedef struct {
    int column_width;
    bool quiet; /* no lines for green cells */

    /* Private. */
    int live_lines;
    gint64 started;
    gint64 last_slow_notice;
    unsigned cells;
    unsigned red_cells;
} StatusLines;

Observer progress_begin(StatusLines *lines);
void progress_end(StatusLines *lines);
