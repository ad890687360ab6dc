#include "store/cell_ids.h"

enum { MAX_ID = 1 << 26 };

struct CellIds {
    Database *database;
    GPtrArray *places; /* by id, with NULL where one was pruned */
    GHashTable *ids;
    guint32 first_free;
};

static void place_free(void *place) {
    if (place)
        g_free(((CellPlace *)place)->name);
    g_free(place);
}

static const char *text_or_null(Query *row, int column) {
    const char *text = query_text(row, column);
    return text && *text ? text : NULL;
}

CellPlace cell_ids_read_row(Query *row) {
    const char *file = query_text(row, 1);
    const char *name = query_text(row, 2);
    const char *mode = query_text(row, 4);
    return (CellPlace){g_intern_string(file ? file : ""), (char *)(name ? name : ""),
                       column_make(text_or_null(row, 3), mode ? mode : "", text_or_null(row, 5))};
}

static void put(CellIds *ids, guint32 id, CellPlace borrowed) {
    CellPlace *place = g_memdup2(&borrowed, sizeof borrowed);
    place->name = g_strdup(borrowed.name);
    if (id >= ids->places->len)
        g_ptr_array_set_size(ids->places, (int)id + 1);
    ids->places->pdata[id] = place;
    g_hash_table_insert(ids->ids, place, GUINT_TO_POINTER(id));
}

CellIds *cell_ids_load(Database *database) {
    CellIds *ids = g_new(CellIds, 1);
    *ids = (CellIds){database, g_ptr_array_new_with_free_func(place_free),
                     g_hash_table_new(cell_hash, cell_same_place), 1};
    Query *rows = database_query(database, "SELECT * FROM cells WHERE id BETWEEN 1 AND ?", "i",
                                 (int64_t)MAX_ID);
    while (database_next(database, rows))
        put(ids, sqlite3_column_int(rows, 0), cell_ids_read_row(rows));
    return ids;
}

void cell_ids_free(CellIds *ids) {
    g_hash_table_unref(ids->ids);
    g_ptr_array_unref(ids->places);
    g_free(ids);
}

const CellPlace *cell_ids_place(const CellIds *ids, guint32 id) {
    return id < ids->places->len ? ids->places->pdata[id] : NULL;
}

guint32 cell_ids_get(CellIds *ids, const CellPlace *cell) {
    guint32 id = GPOINTER_TO_UINT(g_hash_table_lookup(ids->ids, cell));
    if (id)
        return id;
    while (cell_ids_place(ids, ids->first_free))
        ids->first_free++;
    Column column = cell->column;
    database_run(ids->database, "INSERT INTO cells VALUES (?, ?, ?, ?, ?, ?)", "ittttt",
                 (int64_t)ids->first_free, cell->file, cell->name,
                 column.paddle ? column.paddle : "", column.mode,
                 column.to_static ? column.to_static : "");
    put(ids, ids->first_free, *cell);
    return ids->first_free;
}
