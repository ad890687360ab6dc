#include "reuse/inputs/file_digests.h"

#include <fcntl.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "reuse/inputs/digest_key.h"
#include "reuse/trace_format.h"

enum { PIECE_BYTES = 1 << 18, MAX_SOURCE_BYTES = 16 << 20, SETTLING_SECONDS = 2 };

typedef struct {
    uint64_t signature, digest;
    bool is_current, is_unsaved;
} KnownFile;

typedef struct {
    uint64_t digest;
    GArray *parts; /* NULL if the file cannot be split */
    bool is_unsaved;
} KnownOutline;

struct FileDigests {
    Database *database;
    GHashTable *files;    /* of KnownFile, by interned path */
    GHashTable *outlines; /* of KnownOutline, by digest */
};

static void known_outline_free(void *pointer) {
    KnownOutline *outline = pointer;
    g_clear_pointer(&outline->parts, g_array_unref);
    g_free(outline);
}

FileDigests *file_digests_new(Database *database) {
    FileDigests *digests = g_new(FileDigests, 1);
    digests->database = database;
    digests->files = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    digests->outlines =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, known_outline_free);
    Query *rows =
        database_query(database, "SELECT path, signature, digest FROM digests WHERE key_id = ?",
                       "i", digest_key_id());
    while (database_next(database, rows)) {
        KnownFile known = {.signature = sqlite3_column_int64(rows, 1),
                           .digest = sqlite3_column_int64(rows, 2)};
        if (query_text(rows, 0))
            g_hash_table_insert(digests->files, (char *)g_intern_string(query_text(rows, 0)),
                                g_memdup2(&known, sizeof known));
    }
    return digests;
}

void file_digests_free(FileDigests *digests) {
    g_hash_table_unref(digests->files);
    g_hash_table_unref(digests->outlines);
    g_free(digests);
}

/* The name by which a file's digests are keyed. It is the same in a checkout elsewhere. */
static const char *portable_name(const char *path) {
    return path_is_within(path, place_root()) ? path + strlen(place_root()) : strrchr(path, '/');
}

static uint64_t add_piece(uint64_t digest, const char *bytes, size_t length) {
    return XXH64(bytes, length, digest) | 1;
}

static uint64_t read_digest(const char *path) {
    static char piece[PIECE_BYTES];
    g_autoptr(FILE) file = fopen(path, "re");
    uint64_t digest = file ? 1 : 2; /* a file that cannot be read is not an absent one */
    for (size_t length; file && (length = fread(piece, 1, sizeof piece, file)) > 0;)
        digest = add_piece(digest, piece, length);
    return digest;
}

/* A file that has only just changed could change again within the same tick of a coarse clock. */
static uint64_t signature_of(const char *path, const struct stat *status) {
    const int64_t fields[] = {status->st_size, (int64_t)status->st_ino,
                              nanoseconds_of(status->st_mtim), nanoseconds_of(status->st_ctim)};
    bool has_settled =
        status->st_ctim.tv_sec + SETTLING_SECONDS < g_get_real_time() / G_USEC_PER_SEC;
    return has_settled ? XXH64(fields, sizeof fields, strlen(portable_name(path))) : 0;
}

uint64_t file_digest(FileDigests *digests, const char *path) {
    KnownFile *known = g_hash_table_lookup(digests->files, path);
    if (!known)
        g_hash_table_insert(digests->files, (char *)path, known = g_new0(KnownFile, 1));
    if (known->is_current)
        return known->digest;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    uint64_t signature = exists && S_ISREG(status.st_mode) ? signature_of(path, &status) : 0;
    if (!signature || signature != known->signature) {
        uint64_t digest = STATE_ABSENT;
        if (exists) /* only the fast digest is keyed, so a large file costs no more */
            digest =
                keyed_digest(portable_name(path),
                             S_ISREG(status.st_mode) ? read_digest(path) : status.st_mode & S_IFMT);
        known->is_unsaved = digest != known->digest || signature != known->signature;
        known->signature = signature;
        known->digest = digest;
    }
    known->is_current = true;
    return known->digest;
}

static KnownOutline *find_outline(FileDigests *digests, uint64_t digest) {
    KnownOutline *known = g_hash_table_lookup(digests->outlines, &digest);
    if (known)
        return known;
    Query *row = database_query(digests->database,
                                "SELECT checksum, parts FROM outlines WHERE id = ?", "i", digest);
    if (!database_next(digests->database, row))
        return NULL;
    const void *bytes = sqlite3_column_blob(row, 1);
    size_t size = sqlite3_column_bytes(row, 1);
    known = g_new0(KnownOutline, 1);
    known->digest = digest;
    if (XXH64(bytes, size, digest) != (uint64_t)sqlite3_column_int64(row, 0))
        database_report_damage(digests->database);
    else if (size)
        known->parts = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(OutlinePart)), bytes,
                                           size / sizeof(OutlinePart));
    g_hash_table_insert(digests->outlines, &known->digest, known);
    return known;
}

const GArray *stored_outline(FileDigests *digests, uint64_t digest) {
    const KnownOutline *known = find_outline(digests, digest);
    return known ? known->parts : NULL;
}

const GArray *file_outline(FileDigests *digests, const char *path) {
    uint64_t digest = file_digest(digests, path);
    KnownOutline *known = find_outline(digests, digest);
    size_t length;
    g_autofree char *text = known ? NULL : file_read(path, MAX_SOURCE_BYTES, &length, NULL);
    uint64_t found = 1;
    for (size_t at = 0; text && at < length; at += PIECE_BYTES)
        found = add_piece(found, text + at, MIN(length - at, PIECE_BYTES));
    if (text && keyed_digest(portable_name(path), found) == digest) { /* or it has just changed */
        known = g_new(KnownOutline, 1);
        *known = (KnownOutline){
            .digest = digest, .parts = outline_new(text, length), .is_unsaved = true};
        for (guint i = 0; known->parts && i < known->parts->len; i++) {
            OutlinePart *part = &g_array_index(known->parts, OutlinePart, i);
            part->digest = keyed_digest(portable_name(path), part->digest + part->key);
        }
        g_hash_table_insert(digests->outlines, &known->digest, known);
    }
    return known ? known->parts : NULL;
}

static void remove_bytecode(const char *source) {
    g_autofree char *folder = g_path_get_dirname(source);
    g_autofree char *cache = g_build_filename(folder, "__pycache__", NULL);
    g_autofree char *stem = path_stem(source);
    g_autoptr(GPtrArray) names = folder_names(cache, NULL);
    EACH (char, name, names) {
        g_autofree char *path = g_build_filename(cache, name, NULL);
        if (g_str_has_prefix(name, stem) && name[strlen(stem)] == '.' &&
            g_str_has_suffix(name, ".pyc"))
            unlink(path);
    }
}

void file_digests_remove_stale_bytecode(FileDigests *digests) {
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, digests->files);
    for (void *path, *known; g_hash_table_iter_next(&iterator, &path, &known);) {
        uint64_t before = ((KnownFile *)known)->digest;
        if (g_str_has_suffix(path, ".py") && file_digest(digests, path) != before)
            remove_bytecode(path);
    }
}

void file_digests_save(FileDigests *digests) {
    Database *database = digests->database;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, digests->files);
    for (void *path, *value; g_hash_table_iter_next(&iterator, &path, &value);) {
        KnownFile *known = value;
        if (known->is_unsaved && known->digest == STATE_ABSENT)
            database_run(database, "DELETE FROM digests WHERE path = ?", "t", path);
        else if (known->is_unsaved)
            database_run(database, "REPLACE INTO digests VALUES (?, ?, ?, ?)", "tiii", path,
                         known->signature, known->digest, digest_key_id());
    }
    g_hash_table_iter_init(&iterator, digests->outlines);
    for (void *value; g_hash_table_iter_next(&iterator, NULL, &value);) {
        KnownOutline *known = value;
        const char *bytes = known->parts ? known->parts->data : NULL;
        size_t size = known->parts ? known->parts->len * sizeof(OutlinePart) : 0;
        if (known->is_unsaved)
            database_run(database, "REPLACE INTO outlines VALUES (?, ?, ?)", "iib", known->digest,
                         XXH64(bytes, size, known->digest), bytes, size);
    }
}
