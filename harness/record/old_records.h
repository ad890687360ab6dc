/* Brings what earlier releases recorded up to date, as it is read. No other code knows of them. */
#pragma once

#include "record/cell.h"

/* A run's line as this release would have written it. */
json_t *old_records_update_run(const json_t *stored);

void old_records_update_cell(Cell *cell);
