/* The one way to run cells again, under the same or changed conditions. */
#pragma once

#include "session/session.h"

typedef struct {
    GArray *places;     /* of CellPlace; those of one file and column share a process */
    json_t *experiment; /* if set, what the driver changes in those processes */
    const Cell *beside; /* if set, it runs too and unchanged, so that values are compared with it */
    bool follows;       /* the cases are followed line by line: see session/shortfall.h */
    bool lacks_files;   /* as in Task */
    bool joins_run;     /* the cells go to the session's own results and record */
} Trial;

void trial_add(Trial *trial, const char *file, const char *name, Column column);

/* What the cells come after runs first, in each column where it has not passed yet, and its cells
 * are among the results. Frees the places. The cells are the caller's to free, and there are none
 * if the session is not sound or the trial joins the run. */
Results *trial_run(Session *session, Trial *trial);
