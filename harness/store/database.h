/* The SQLite file in the output folder. It only saves work and remembers, so a fault in it is a
 * warning and never a verdict: after one, every query finds nothing and changes nothing. */
#pragma once

#include <sqlite3.h>
#include <stdint.h>

#include "base/error.h"
#include "base/json.h"

#define DATABASE_NAME "store.sqlite"

typedef struct Database Database;
typedef sqlite3_stmt Query;

bool database_exists(const char *folder);

/* Never NULL. A damaged file is moved aside, and a new one is begun with its history if that is
 * whole. Without `create`, an absent file is a fault. */
Database *database_open(const char *folder, bool create);

/* Warns of any fault, once for each process. */
void database_close(Database *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Database, database_close)

/* False after a fault. Given an `error`, the caller reports it in place of the warning. */
bool database_check(Database *database, GError **error);

/* For content that SQLite cannot know to be wrong. */
void database_report_damage(Database *database);

/* `sql` is a literal. `types` has a letter for each parameter: t for a text or NULL, i for an
 * int64_t, f for a double, and b for a pointer and a size_t. The values are borrowed. */
Query *database_query(Database *database, const char *sql, const char *types, ...);

/* Moves to the next row. A query that is not read to its end is ended by database_commit. */
bool database_next(Database *database, Query *query);

/* For a statement without rows. */
#define database_run(database, ...)                                                                \
    ((void)database_next(database, database_query(database, __VA_ARGS__)))

/* The first column of the first row, or 0. */
int64_t database_number(Database *database, Query *query);

void database_begin(Database *database, bool writes);
void database_commit(Database *database);

static inline const char *query_text(Query *query, int column) {
    return (const char *)sqlite3_column_text(query, column);
}

/* NULL unless the column holds a JSON object. */
static inline json_t *query_json(Query *query, int column) {
    const char *text = query_text(query, column);
    return text && *text == '{' ? json_loads(text, 0, NULL) : NULL;
}
