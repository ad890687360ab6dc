/* Turns a file's cases into cells: their columns, limits and expectations. */
#pragma once

#include "plan/listing.h"
#include "plan/setup.h"

/* One case in one column, not yet run. Counted by reference. */
typedef struct {
    char *name;
    char *plain; /* as in Listed; for cmocka only */
    int occurrence;
    const char *group; /* interned */
    int line;
    Column column;
    const char *process_to_static; /* of the process that runs it; a suffixed case has none */
    double timeout;
    Isolation isolation;

    bool settled;    /* it does not run, and has this verdict: */
    Verdict verdict; /* disabled, or error for a faulty decorator */

    unsigned excuses; /* a bit for each Verdict that an xfail excuses; 0 without one */
    const char *rule; /* for Cell.rule */
    char *reason;     /* why it is settled, or expected to fail */
    bool on_trial;    /* it is disabled, and runs only because of --run-disabled */
} Case;

/* An array of Case for the selected Listed cases. */
GPtrArray *placement_cases(const Setup *setup, const GPtrArray *selected);

/* The row of a failure that belongs to no case: a class's name, or "" for the file. */
Case *placement_row(const Setup *setup, const char *name);

/* The rule that keeps the whole file out in every column that the setup can give, or NULL. */
const Pattern *placement_disables_file(const Setup *setup);

Case *case_ref(Case *one);
void case_unref(Case *one);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Case, case_unref)

static inline GPtrArray *case_list(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)case_unref);
}
