#include "reuse/inputs/input_sets.h"

#include <xxhash.h>

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "base/text.h"
#include "reuse/inputs/digest_key.h"
#include "reuse/inputs/input_state.h"

static const uint64_t MAX_DATA_BYTES = UINT64_C(8) << 30;

/* libc and Python read these without getenv, and Paddle goes through all its flags. */
static const char *const ALWAYS_READ[] = {"LD_*",    "LC_*",    "LANG*",  "TZ",
                                          "PYTHON*", "FLAGS_*", "GLOG_*", NULL};

typedef struct {
    uint64_t id;
    bool reads_docstrings;
    const char *obstacle;
} SavedSet;

typedef struct {
    InputSets *sets;
    const Trace *trace;
    bool by_function;
    GPtrArray *members; /* of GBytes */
    uint64_t data_bytes;
    SavedSet saved;
} SetBuilder;

uint64_t input_state_keyed(InputKind kind, const char *name, uint64_t state) {
    bool is_file = kind == INPUT_CONTENT || kind == INPUT_MODULE;
    return is_file || state == STATE_ABSENT ? state : keyed_digest(name, state);
}

bool input_name_is_sealed(InputKind kind, uint64_t state) {
    return state == STATE_ABSENT && kind != INPUT_VARIABLE && kind != INPUT_LOOKUP;
}

uint64_t input_id(InputKind kind, const char *name, uint64_t state) {
    return XXH64(name, strlen(name), XXH64(&state, sizeof state, kind));
}

bool set_cursor_next(SetCursor *cursor) {
    size_t header = sizeof cursor->id + sizeof cursor->size;
    if ((size_t)(cursor->end - cursor->at) < header)
        return false;
    memcpy(&cursor->id, cursor->at, sizeof cursor->id);
    memcpy(&cursor->size, cursor->at + sizeof cursor->id, sizeof cursor->size);
    cursor->parts = cursor->at + header;
    cursor->size = MIN(cursor->size, cursor->end - cursor->parts);
    cursor->at = cursor->parts + cursor->size;
    return true;
}

/* Paths in the root are kept relative to it, so that they hold in a checkout elsewhere. So are
 * those beside it that were not found, since pytest looks for its settings in each folder above. */
static const char *stored_name(InputKind kind, const char *path, uint64_t state) {
    const char *root = place_root();
    if (kind == INPUT_VARIABLE || !root[1])
        return path;
    if (path_is_within(path, root))
        return path[strlen(root)] ? path + strlen(root) + 1 : ".";
    g_autofree char *folder =
        kind == INPUT_PROBE && state == STATE_ABSENT ? g_path_get_dirname(path) : NULL;
    g_autofree char *relative =
        folder && folder[1] && path_is_within(root, folder) ? path_relative(path, root) : NULL;
    return relative ? g_intern_string(relative) : path;
}

static void add_member(SetBuilder *builder, InputKind kind, const char *path, uint64_t state,
                       const GByteArray *parts) {
    const char *name = stored_name(kind, path, state);
    g_autofree char *sealed = input_name_is_sealed(kind, state) ? keyed_seal(name) : NULL;
    state = input_state_keyed(kind, name, state);
    name = sealed ? sealed : name;
    uint64_t id = input_id(kind, name, state);
    if (g_hash_table_add(builder->sets->saved, GSIZE_TO_POINTER(id)))
        database_run(builder->sets->database, "INSERT OR IGNORE INTO inputs VALUES (?, ?, ?, ?)",
                     "iiti", id, (int64_t)kind, name, state);
    uint16_t size = parts ? parts->len : 0;
    GByteArray *member = g_byte_array_new();
    g_byte_array_append(member, (guint8 *)&id, sizeof id);
    g_byte_array_append(member, (guint8 *)&size, sizeof size);
    g_byte_array_append(member, parts ? parts->data : NULL, size);
    g_ptr_array_add(builder->members, g_byte_array_free_to_bytes(member));
}

static void block(SetBuilder *builder, const char *obstacle) {
    if (!builder->saved.obstacle)
        builder->saved.obstacle = obstacle;
}

static void block_as_changed(SetBuilder *builder, const char *path) {
    block(builder, text_interned("%s changed while it ran", stored_name(INPUT_CONTENT, path, 0)));
}

static void mark_part(GByteArray *parts, guint place) {
    while (parts->len <= place / 8)
        g_byte_array_append(parts, &(guint8){0}, 1);
    parts->data[place / 8] |= 1 << place % 8;
}

/* NULL if a function that ran is not in the outline. */
static GByteArray *parts_used(const GArray *outline, const GArray *lines) {
    g_autoptr(GByteArray) parts = g_byte_array_new();
    mark_part(parts, PART_OUTSIDE);
    for (guint i = 0; lines && i < lines->len; i++) {
        guint place = outline_function_at(outline, g_array_index(lines, int, i));
        if (!place || place / 8 >= G_MAXUINT16)
            return NULL;
        mark_part(parts, place);
    }
    return g_steal_pointer(&parts);
}

static void note_docstring_readers(SetBuilder *builder, const char *path, const GByteArray *parts) {
    const GArray *outline = file_outline(builder->sets->digests, path);
    for (guint i = 0; outline && i < outline->len; i++)
        if (!parts || parts_have(parts->data, parts->len, i))
            builder->saved.reads_docstrings |=
                g_array_index(outline, OutlinePart, i).mentions_docstrings;
}

static bool is_in_own_folder(const Trace *trace, const char *path) {
    g_autofree char *folder = g_strdup(path);
    for (char *slash; (slash = strrchr(folder, '/')) != folder;) {
        *slash = '\0';
        if (trace_uses(trace, folder) & USE_WRITTEN)
            return true;
    }
    return false;
}

/* A module that a fork server imported has only its functions in the child's trace. */
static bool is_servers_module(const Trace *trace, const char *path) {
    EACH (Trace, server, trace->inherited)
        if (trace_uses(server, path) & USE_MODULE)
            return true;
    return false;
}

static void add_file(SetBuilder *builder, const char *path, const PathUse *use) {
    FileDigests *digests = builder->sets->digests;
    struct stat status;
    if (trace_content_changed(builder->trace, path, use)) {
        if (is_in_own_folder(builder->trace, path))
            return;
        /* Code that was made in memory may name a file that never existed. */
        if (stat(path, &status) == 0 || use->uses & USE_READ)
            block_as_changed(builder, path);
    }
    builder->data_bytes += use->uses & USE_READ && stat(path, &status) == 0 ? status.st_size : 0;
    if (builder->data_bytes > MAX_DATA_BYTES) {
        block(builder, text_interned("it reads more than %d GiB", (int)(MAX_DATA_BYTES >> 30)));
        return;
    }
    bool is_whole = use->uses & USE_READ || !builder->by_function;
    const GArray *outline = is_whole ? NULL : file_outline(digests, path);
    g_autoptr(GByteArray) parts = outline ? parts_used(outline, use->lines) : NULL;
    add_member(builder, parts ? INPUT_MODULE : INPUT_CONTENT, path, file_digest(digests, path),
               parts);
    if (g_str_has_suffix(path, ".py") && place_is_own(path) &&
        !strstr(path + strlen(place_root()), "/paddle/"))
        note_docstring_readers(builder, path, parts);
}

static void add_lookup(SetBuilder *builder, const char *path) {
    gint64 newest = 0;
    uint64_t state = state_of_lookup(path, builder->sets->folders, &newest);
    if (newest >= builder->trace->since) {
        g_autofree char *source = g_strconcat(path, ".py", NULL);
        if (trace_uses(builder->trace, source) & USE_WRITTEN ||
            is_in_own_folder(builder->trace, path))
            return;
        block_as_changed(builder, path);
    }
    add_member(builder, INPUT_LOOKUP, path, state, NULL);
}

static void add_path(SetBuilder *builder, const char *path, const PathUse *use) {
    if (use->uses & USE_LOOKED_UP)
        add_lookup(builder, path);
    bool is_read = use->uses & (USE_READ | USE_MODULE) ||
                   (use->lines && is_servers_module(builder->trace, path));
    bool is_written = use->uses & USE_WRITTEN;
    if (is_read && !is_written)
        add_file(builder, path, use);
    else if (use->uses & (USE_READ | USE_MODULE))
        block_as_changed(builder, path);
    /* pytest searches the output folder too, which is new after each run. */
    if (path_is_within(path, builder->sets->out) &&
        !path_is_within(place_root(), builder->sets->out))
        return;
    bool is_above_root = path_is_within(place_root(), path);
    if (use->uses & USE_PROBED && !is_above_root && !is_read)
        add_member(builder, INPUT_PROBE, path, use->probe, NULL);
    if (use->uses & USE_AS_LINK && !is_above_root)
        add_member(builder, INPUT_LINK, path, use->link, NULL);
    if (use->uses & USE_LISTED)
        add_member(builder, INPUT_LISTING, path, use->listing, NULL);
}

static void add_variables(SetBuilder *builder) {
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, builder->trace->variables);
    for (void *name; g_hash_table_iter_next(&iterator, &name, NULL);)
        if (!variable_is_overridden(name))
            add_member(builder, INPUT_VARIABLE, name, state_of_variable(name), NULL);
    for (const char *const *name = ALWAYS_READ; *name; name++)
        add_member(builder, INPUT_VARIABLE, *name, state_of_variable(*name), NULL);
}

static int compare_members(const void *a, const void *b) {
    return g_bytes_compare(*(GBytes *const *)a, *(GBytes *const *)b);
}

static SavedSet save_set(InputSets *sets, const Trace *trace, bool by_function) {
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    SetBuilder builder = {
        .sets = sets,
        .trace = trace,
        .by_function = by_function,
        .members = members,
        .saved = {.reads_docstrings = trace->uses_doctest, .obstacle = trace->obstacle}};
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, trace->paths);
    for (void *path, *use; g_hash_table_iter_next(&iterator, &path, &use);)
        add_path(&builder, path, use);
    add_variables(&builder);
    g_ptr_array_sort(members, compare_members); /* so that equal sets are stored once */
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    EACH (GBytes, member, members)
        g_byte_array_append(bytes, g_bytes_get_data(member, NULL), g_bytes_get_size(member));
    builder.saved.id = XXH64(bytes->data, bytes->len, 0);
    database_run(sets->database, "INSERT OR IGNORE INTO input_sets VALUES (?, ?)", "ib",
                 builder.saved.id, bytes->data, (size_t)bytes->len);
    return builder.saved;
}

static void add_saved(SavedSets *all, SavedSet saved) {
    g_array_append_val(all->ids, saved.id);
    all->reads_docstrings |= saved.reads_docstrings;
    all->obstacle = all->obstacle ? all->obstacle : saved.obstacle;
}

SavedSets input_sets_save(InputSets *sets, const Trace *trace) {
    SavedSets all = {g_array_new(FALSE, FALSE, sizeof(uint64_t))};
    add_saved(&all, save_set(sets, trace, !trace->lacks_functions));
    EACH (Trace, server, trace->inherited) {
        bool by_function = !trace->lacks_functions && !server->lacks_functions;
        char *key = (char *)server + by_function;
        if (!g_hash_table_contains(sets->servers, key)) {
            SavedSet saved = save_set(sets, server, by_function);
            g_hash_table_insert(sets->servers, key, g_memdup2(&saved, sizeof saved));
        }
        add_saved(&all, *(SavedSet *)g_hash_table_lookup(sets->servers, key));
    }
    return all;
}

void input_sets_prune(InputSets *sets, GHashTable *live_ids) {
    Database *database = sets->database;
    database_run(database, "CREATE TEMP TABLE IF NOT EXISTS live (id INTEGER PRIMARY KEY)", "");
    database_run(database, "DELETE FROM live", "");
    g_autoptr(GHashTable) live = g_hash_table_new(NULL, NULL);
    Query *rows = database_query(database, "SELECT id, members FROM input_sets", "");
    while (database_next(database, rows)) {
        const guint8 *bytes = sqlite3_column_blob(rows, 1);
        SetCursor cursor = {bytes, bytes + sqlite3_column_bytes(rows, 1),
                            sqlite3_column_int64(rows, 0)};
        for (bool is_live = g_hash_table_contains(live_ids, GSIZE_TO_POINTER(cursor.id)); is_live;
             is_live = set_cursor_next(&cursor))
            if (g_hash_table_add(live, GSIZE_TO_POINTER(cursor.id)))
                database_run(database, "INSERT INTO live VALUES (?)", "i", cursor.id);
    }
    database_run(database, "DELETE FROM input_sets WHERE id NOT IN live", "");
    database_run(database, "DELETE FROM inputs WHERE id NOT IN live", "");
    database_run(database, "DELETE FROM outlines WHERE id NOT IN (SELECT state FROM inputs)", "");
    database_run(database, "DELETE FROM digests WHERE digest NOT IN (SELECT state FROM inputs)",
                 "");
}
