/* Turns a file's cases into cells: their columns, limits and expectations. */
#pragma once

#include "plan/collection.h"
#include "plan/process_spec.h"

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
} PlannedCell;

/* An array of PlannedCell for the selected Listed cases. */
GPtrArray *resolve_cases(const ProcessSpec *spec, const GPtrArray *selected);

/* The row of a failure that belongs to no case: a class's name, or "" for the file. */
PlannedCell *resolve_row(const ProcessSpec *spec, const char *name);

/* The rule that keeps the whole file out in every column that the spec can give, or NULL. */
const Pattern *resolve_file_disable(const ProcessSpec *spec);

PlannedCell *planned_cell_ref(PlannedCell *cell);
void planned_cell_unref(PlannedCell *cell);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PlannedCell, planned_cell_unref)

static inline GPtrArray *planned_cells_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)planned_cell_unref);
}
