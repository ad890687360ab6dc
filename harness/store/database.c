#include "store/database.h"

#include <stdio.h>
#include <unistd.h>

#include "base/array.h"
#include "base/embed.h"
#include "base/files.h"
#include "base/places.h"
#include "record/output.h"

EMBED(database_schema, ".incbin \"harness/store/schema.sql\"\n");
extern const char database_schema[];

enum { SCHEMA_VERSION = 2, WAIT_MILLISECONDS = 60000 };

/* The scripts that bring a store up to date, by its version; %s is the schema. Version 1 had
 * digests without a key. VACUUM clears what is left of them in the pages, and only then is it done.
 */
static const char *const UPGRADES[SCHEMA_VERSION] = {
    "PRAGMA auto_vacuum = FULL; BEGIN IMMEDIATE; %s PRAGMA user_version = 2; COMMIT;",
    "PRAGMA secure_delete = ON; BEGIN IMMEDIATE; DELETE FROM counters WHERE name = 'live sets';"
    "DROP TABLE digests; DROP TABLE outlines; DROP TABLE inputs; DROP TABLE input_sets;"
    "DROP TABLE memos; %s COMMIT; VACUUM; PRAGMA user_version = 2;",
};

/* It gives -1 for another program's database. */
static const char VERSION_QUERY[] =
    "SELECT CASE WHEN user_version <= 1 AND (SELECT NOT max(name = 'cells_by_file') "
    "FROM sqlite_master) THEN -1 ELSE user_version END FROM pragma_user_version";

struct Database {
    char *path;
    sqlite3 *connection;
    GHashTable *queries; /* by the address of their text */
    char *fault;
    bool is_damaged, is_reported, may_replace;
};

static bool succeeded(Database *database, int status) {
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
        return true;
    if (!database->fault) {
        database->is_damaged =
            status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_ERROR;
        database->fault =
            g_strdup_printf("%s: %s", database->is_damaged ? "it is damaged" : "it cannot be used",
                            sqlite3_errmsg(database->connection));
    }
    return false;
}

void database_report_damage(Database *database) {
    if (!database->fault) {
        database->is_damaged = true;
        database->fault = g_strdup("it is damaged: an entry does not match its checksum");
    }
}

static void finalize(void *query) {
    sqlite3_finalize(query);
}

static int upgrade(sqlite3 *connection, int64_t version) {
    char *script = sqlite3_mprintf(UPGRADES[version], database_schema);
    int status = sqlite3_exec(connection, script, NULL, NULL, NULL);
    sqlite3_free(script);
    return status;
}

static void connect_to(Database *database) {
    database->queries = g_hash_table_new_full(NULL, NULL, NULL, finalize);
    int flags = SQLITE_OPEN_READWRITE | (database->may_replace ? SQLITE_OPEN_CREATE : 0);
    if (!succeeded(database, sqlite3_open_v2(database->path, &database->connection, flags, NULL)))
        return;
    sqlite3_busy_timeout(database->connection, WAIT_MILLISECONDS);
    database_run(database, "PRAGMA foreign_keys = ON", "");
    database_run(database, "PRAGMA synchronous = NORMAL", "");
    int64_t version = database_number(database, database_query(database, VERSION_QUERY, ""));
    if (database->fault || version == SCHEMA_VERSION)
        return;
    if (version > SCHEMA_VERSION || version < 0) {
        database->fault = g_strconcat(version < 0 ? "irmatrix did not write it; move it"
                                                  : "a newer irmatrix wrote it; upgrade",
                                      ", or choose another folder with --out", NULL);
        return;
    }
    int status = upgrade(database->connection, version);
    /* The history is the same in each version, so a store that cannot be written can be read. */
    if (version && status != SQLITE_OK && !database->may_replace)
        sqlite3_exec(database->connection, "ROLLBACK", NULL, NULL, NULL);
    else
        succeeded(database, status);
}

/* Damage to what --changed knows, or to an index, need not cost the history. */
static bool rescue_history(const char *path, const char *damaged) {
    sqlite3 *connection;
    char *script = sqlite3_mprintf(
        "ATTACH %Q AS old; BEGIN IMMEDIATE;"
        "INSERT INTO runs SELECT * FROM old.runs; INSERT INTO cells SELECT * FROM old.cells;"
        "INSERT INTO causes SELECT * FROM old.causes; INSERT INTO latest SELECT * FROM old.latest;"
        "INSERT INTO entries SELECT * FROM old.entries; COMMIT",
        damaged);
    bool rescued = sqlite3_open(path, &connection) == SQLITE_OK &&
                   upgrade(connection, 0) == SQLITE_OK &&
                   sqlite3_exec(connection, script, NULL, NULL, NULL) == SQLITE_OK;
    sqlite3_close(connection);
    sqlite3_free(script);
    return rescued;
}

/* A damaged store cannot be scrubbed, so one with unkeyed digests goes to where the key is. */
static void move_if_unkeyed(const char *aside) {
    static const char table[] =
        "digests (path TEXT PRIMARY KEY, signature INTEGER, digest INTEGER)";
    g_autoptr(GMappedFile) file = g_mapped_file_new(aside, FALSE, NULL);
    size_t size = file ? g_mapped_file_get_length(file) : 0;
    if (!size || !memmem(g_mapped_file_get_contents(file), size, table, strlen(table)))
        return;
    g_autofree char *id = g_uuid_string_random();
    g_autofree char *folder = place_cache("damaged");
    g_autofree char *kept = g_strdup_printf("%s/%s.sqlite", folder, id);
    if (g_mkdir_with_parents(folder, 0700) == 0 &&
        file_write(kept, g_mapped_file_get_contents(file), (gssize)size, NULL) &&
        unlink(aside) == 0)
        print_error("warning: %s could give secrets away, so it is now %s", aside, kept);
}

static void disconnect(Database *database) {
    static bool has_warned;
    g_hash_table_unref(database->queries);
    sqlite3_close(database->connection);
    g_autofree char *aside =
        database->is_damaged && database->may_replace ? output_set_aside(database->path) : NULL;
    if (aside)
        print_error("warning: %s: %s. It is kept as %s, and a new store is begun %s the history "
                    "of runs, so nothing is reused",
                    database->path, database->fault, strrchr(aside, '/') + 1,
                    rescue_history(database->path, aside) ? "with" : "without");
    else if (database->fault && !database->is_reported && !has_warned)
        print_error("warning: %s: %s. This run reuses nothing, and is not remembered",
                    database->path, database->fault);
    has_warned |= database->fault && !aside;
    g_clear_pointer(&database->fault, g_free);
    database->is_damaged = false;
}

bool database_exists(const char *folder) {
    g_autofree char *path = g_build_filename(folder, DATABASE_NAME, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

Database *database_open(const char *folder, bool create) {
    Database *database = g_new(Database, 1);
    *database = (Database){g_build_filename(folder, DATABASE_NAME, NULL), .may_replace = create};
    if (create)
        folder_make(folder, NULL);
    connect_to(database);
    if (database->is_damaged && create) {
        disconnect(database);
        connect_to(database);
    }
    return database;
}

void database_close(Database *database) {
    disconnect(database);
    g_autofree char *folder = g_path_get_dirname(database->path);
    g_autoptr(GPtrArray) names = folder_names(folder, NULL);
    EACH (char, name, names) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_str_has_prefix(name, DATABASE_NAME ".damaged"))
            move_if_unkeyed(path);
    }
    g_free(database->path);
    g_free(database);
}

bool database_check(Database *database, GError **error) {
    database->is_reported |= error && database->fault;
    return !database->fault || fail(error, "%s: %s", database->path, database->fault);
}

Query *database_query(Database *database, const char *sql, const char *types, ...) {
    Query *query = g_hash_table_lookup(database->queries, sql);
    if (database->fault ||
        (!query &&
         !succeeded(database, sqlite3_prepare_v2(database->connection, sql, -1, &query, NULL))))
        return NULL;
    if (!g_hash_table_contains(database->queries, sql))
        g_hash_table_insert(database->queries, (char *)sql, query);
    sqlite3_reset(query);
    va_list values;
    va_start(values, types);
    for (int place = 1; *types; types++, place++) {
        if (*types == 'i') {
            sqlite3_bind_int64(query, place, va_arg(values, int64_t));
        } else if (*types == 'f') {
            sqlite3_bind_double(query, place, va_arg(values, double));
        } else if (*types == 't') {
            sqlite3_bind_text(query, place, va_arg(values, const char *), -1, SQLITE_STATIC);
        } else {
            const char *bytes = va_arg(values, const char *);
            succeeded(database, sqlite3_bind_blob64(query, place, bytes ? bytes : "",
                                                    va_arg(values, size_t), SQLITE_STATIC));
        }
    }
    va_end(values);
    return query;
}

bool database_next(Database *database, Query *query) {
    int status = query && !database->fault ? sqlite3_step(query) : SQLITE_DONE;
    return succeeded(database, status) && status == SQLITE_ROW;
}

int64_t database_number(Database *database, Query *query) {
    int64_t number = database_next(database, query) ? sqlite3_column_int64(query, 0) : 0;
    sqlite3_reset(query);
    return number;
}

void database_begin(Database *database, bool writes) {
    if (writes)
        database_run(database, "BEGIN IMMEDIATE", "");
    else
        database_run(database, "BEGIN", "");
}

void database_commit(Database *database) {
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, database->queries);
    for (void *query; g_hash_table_iter_next(&iterator, NULL, &query);)
        sqlite3_reset(query);
    database_run(database, "COMMIT", "");
    if (database->fault && database->connection)
        sqlite3_exec(database->connection, "ROLLBACK", NULL, NULL, NULL);
}
