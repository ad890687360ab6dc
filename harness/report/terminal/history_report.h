/* What `irmatrix history` prints. */
#pragma once

#include "store/cell_history.h"

/* `histories` is an array of CellHistory, or NULL for the runs alone. Each prints up to `most`
 * runs. */
void history_print(Database *database, const GPtrArray *runs, const GPtrArray *histories,
                   guint most);
json_t *history_json(Database *database, const GPtrArray *runs, const GPtrArray *histories);

/* As in "3f2a9c1e+" for a commit with changes. Interned. */
const char *stored_run_commit(const StoredRun *run);

/* Whether it lacks cells that other runs have had. */
bool stored_run_is_partial(const StoredRun *run);
