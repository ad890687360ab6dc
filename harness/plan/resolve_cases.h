/* Turns a file's cases into cells: their columns, limits and expectations. */
#pragma once

#include "plan/collection.h"
#include "plan/process_spec.h"

/* One case in one column, not yet run. Counted by reference. */
typedef struct {
    char *name;
    char *plain; /* as in CollectedCase; for cmocka only */
    int occurrence;
    const char *group; /* interned */
    int line;
    Column column;
    const char *process_to_static; /* of the process that runs it; a suffixed case has none */
    double timeout;
    Isolation isolation;

    const Rule *values; /* its values rule, or NULL */
    Expectations expected;
    bool run_disabled; /* it is disabled, and runs only because of --run-disabled */
    char *fault;       /* what is wrong with one of its decorators, or NULL */
} PlannedCell;

/* An array of PlannedCell for the selected CollectedCase cases. */
GPtrArray *resolve_cases(const ProcessSpec *spec, const GPtrArray *selected);

/* The row of a failure that belongs to no case: a class's name, or "" for the file. */
PlannedCell *resolve_row(const ProcessSpec *spec, const char *name);

/* The rows that an xfail rule names apart from any case, and that therefore must fail. Those whose
 * cases are not all among `cells` are left out, since the failure may depend on the others. */
GPtrArray *resolve_failing_rows(const ProcessSpec *spec, const GPtrArray *collection,
                                const GPtrArray *cells);

/* The rule that keeps the whole file out in every column that the spec can give, or NULL. */
const Pattern *resolve_file_disable(const ProcessSpec *spec);

/* Whether it needs a process. If not, it is disabled or has a fault. */
static inline bool planned_cell_runs(const PlannedCell *cell) {
    return !cell->fault && (!cell->expected.disable.source || cell->run_disabled);
}

PlannedCell *planned_cell_ref(const PlannedCell *cell);
void planned_cell_unref(PlannedCell *cell);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PlannedCell, planned_cell_unref)

static inline GPtrArray *planned_cells_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)planned_cell_unref);
}
