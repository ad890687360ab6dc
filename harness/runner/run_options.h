#pragma once

#include <glib.h>

/* How the cells of a plan are run. */
typedef struct {
    int jobs;
    int retries;
    int max_retried; /* cells in one run; past that, failures are no flakes and are not retried */
    int repeat;
    gboolean fail_fast;
    gboolean debug;           /* cases run in the foreground, without a time limit */
    char **wrapper;           /* with debug: the words to put before the command, or NULL */
    gboolean list_only;       /* a cell that would run is recorded as notrun */
    gboolean traces_programs; /* cmocka's too, which costs them more than it does Python */
} RunOptions;
