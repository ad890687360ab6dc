/* The numbers by which the history refers to cells. */
#pragma once

#include "record/cell.h"
#include "store/database.h"

typedef struct CellIds CellIds;

CellIds *cell_ids_load(Database *database);
void cell_ids_free(CellIds *ids);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CellIds, cell_ids_free)

/* Stores a new one if need be. */
guint32 cell_ids_get(CellIds *ids, const CellPlace *cell);

/* NULL if no cell has the id. */
const CellPlace *cell_ids_place(const CellIds *ids, guint32 id);

/* The same from a row that begins with the table's columns: id, file, name, paddle, mode,
 * to_static. It borrows the name from the row. */
CellPlace cell_ids_read_row(Query *row);
