/* Holds a stored set of inputs against the present. */
#include <xxhash.h>

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "base/program.h"
#include "base/text.h"
#include "reuse/digest_key.h"
#include "reuse/input_sets.h"
#include "reuse/input_state.h"

/* The answer for one input or one set, which many files share. */
typedef struct {
    uint64_t key;
    const char *change; /* interned, or NULL */

    /* For a module that has changed but can still be split and compiled. */
    const char *name;
    const GArray *before, *now;
} Checked;

G_GNUC_PRINTF(1, 2) static const char *words(const char *format, ...) {
    g_autofree char *text = TEXT_FROM_FORMAT(format);
    return g_intern_string(text);
}

/* An error in a function that never runs still breaks the import, and a warning may. */
static bool compiles(const InputSets *sets, const char *path) {
    static const char script[] = "import sys; compile(open(sys.argv[1], 'rb').read(), '', 'exec')";
    EACH (char, python, sets->pythons)
        if (!program_run((const char *[]){python, "-ISWerror", "-c", script, path, NULL}, NULL,
                         NULL))
            return false;
    return true;
}

static uint64_t present_state(InputSets *sets, InputKind kind, const char *path) {
    switch (kind) {
    case INPUT_PROBE:
        return state_of_probe(path);
    case INPUT_LISTING:
        return state_of_listing(path);
    case INPUT_LOOKUP:
        return state_of_lookup(path, sets->folders, NULL);
    default:
        return file_digest(sets->digests, g_intern_string(path));
    }
}

static const char *describe_change(InputKind kind, const char *name, uint64_t before,
                                   uint64_t now) {
    if (kind == INPUT_LOOKUP)
        return g_str_has_suffix(name, "*")
                   ? words("the packages installed in %.*s changed", (int)strlen(name) - 1, name)
                   : words("the module %s %s", name, now == STATE_ABSENT ? "is gone" : "is new");
    if (before == STATE_ABSENT || now == STATE_ABSENT)
        return words("%s %s", name, now == STATE_ABSENT ? "is gone" : "is new");
    return words(kind == INPUT_LISTING ? "the names in the folder %s changed" : "%s changed", name);
}

/* Data beside the old checkout may have been reached as ../, and so be other data beside this one.
 */
static char *path_beside_new_root(InputKind kind, const char *name, const char *old_root) {
    g_autofree char *parent = g_path_get_dirname(old_root);
    bool is_beside = kind == INPUT_CONTENT && !g_str_equal(old_root, place_root()) &&
                     *name == '/' && parent[1] && path_is_within(name, parent) &&
                     !strstr(name, "/lib/") && !g_str_has_suffix(name, "/pyvenv.cfg");
    g_autofree char *relative = is_beside ? path_relative(name, old_root) : NULL;
    g_autofree char *path = relative ? place_absolute(relative) : NULL;
    return path && g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
}

static void check_path(InputSets *sets, Checked *checked, InputKind kind, const char *name,
                       uint64_t state, const char *root) {
    g_autofree char *path = place_absolute(name);
    g_autofree char *beside = path_beside_new_root(kind, name, root);
    uint64_t now = input_state_keyed(kind, name, present_state(sets, kind, path));
    if (now == state && beside)
        now = present_state(sets, kind, beside);
    if (now == state || (kind == INPUT_OUTPUT && now == STATE_ABSENT))
        return;
    checked->change = describe_change(kind, name, state, now);
    const GArray *before = kind == INPUT_MODULE ? stored_outline(sets->digests, state) : NULL;
    const GArray *after = before ? file_outline(sets->digests, g_intern_string(path)) : NULL;
    if (!after)
        return;
    if (g_array_index(before, OutlinePart, PART_OUTSIDE).digest !=
        g_array_index(after, OutlinePart, PART_OUTSIDE).digest)
        checked->change = words("%s changed outside the bodies of its functions", name);
    else if (compiles(sets, path))
        *checked = (Checked){checked->key, NULL, g_intern_string(name), before, after};
}

/* `is_new` says whether it has yet to be filled in. */
static Checked *answer_for(const InputSets *sets, uint64_t key, bool *is_new) {
    Checked *checked = g_hash_table_lookup(sets->checked, &key);
    *is_new = !checked;
    if (!checked) {
        checked = g_new0(Checked, 1);
        checked->key = key;
        g_hash_table_insert(sets->checked, &checked->key, checked);
    }
    return checked;
}

static const Checked *check_input(InputSets *sets, uint64_t id, const char *root) {
    bool is_new;
    Checked *checked = answer_for(sets, id + GPOINTER_TO_SIZE(root), &is_new);
    if (!is_new)
        return checked;
    Query *row = database_query(sets->database, "SELECT kind, name, state FROM inputs WHERE id = ?",
                                "i", id);
    g_autofree char *name =
        database_next(sets->database, row) ? g_strdup(query_text(row, 1)) : NULL;
    InputKind kind = name ? sqlite3_column_int(row, 0) : 0;
    uint64_t state = name ? sqlite3_column_int64(row, 2) : 0;
    if (!name || input_id(kind, name, state) != id) {
        database_report_damage(sets->database);
        checked->change = "the store is damaged";
    } else if (kind != INPUT_VARIABLE) {
        g_autofree char *unsealed = input_name_is_sealed(kind, state) ? keyed_unseal(name) : NULL;
        check_path(sets, checked, kind, unsealed ? unsealed : name, state, root);
    } else if (input_state_keyed(kind, name, state_of_variable(name)) != state) {
        checked->change =
            g_str_equal(name, "*")
                ? "it reads every variable or starts a program, and a variable changed"
                : words("the variable %s changed", name);
    }
    return checked;
}

static const char *changed_part(const Checked *module, const SetCursor *member,
                                bool reads_docstrings) {
    for (guint place = PART_DOCSTRINGS; place < module->before->len; place++) {
        bool is_used = place == PART_DOCSTRINGS
                           ? reads_docstrings
                           : place / 8 < member->size && member->parts[place / 8] >> place % 8 & 1;
        const OutlinePart *before = &g_array_index(module->before, OutlinePart, place);
        const OutlinePart *now = is_used ? outline_find(module->now, before->key) : before;
        if (!now || now->digest != before->digest)
            return words("%s changed in %.*s", module->name, (int)sizeof before->name,
                         place == PART_DOCSTRINGS ? "a docstring" : before->name);
    }
    return NULL;
}

const char *input_set_change(InputSets *sets, uint64_t id, bool reads_docstrings,
                             const char *root) {
    root = g_intern_string(root);
    bool is_new;
    Checked *checked = answer_for(sets, id + GPOINTER_TO_SIZE(root) + reads_docstrings, &is_new);
    if (!is_new)
        return checked->change;
    Query *row =
        database_query(sets->database, "SELECT members FROM input_sets WHERE id = ?", "i", id);
    const guint8 *bytes = database_next(sets->database, row) ? sqlite3_column_blob(row, 0) : NULL;
    size_t size = bytes ? sqlite3_column_bytes(row, 0) : 0;
    if (!bytes || XXH64(bytes, size, 0) != id) {
        database_report_damage(sets->database);
        return checked->change = "the store is damaged";
    }
    for (SetCursor member = {bytes, bytes + size}; !checked->change && set_cursor_next(&member);) {
        const Checked *input = check_input(sets, member.id, root);
        checked->change =
            input->before ? changed_part(input, &member, reads_docstrings) : input->change;
    }
    return checked->change;
}
