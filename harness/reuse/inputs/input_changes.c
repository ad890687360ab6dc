/* Holds a stored set of inputs against the present. */
#include <xxhash.h>

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "base/program.h"
#include "base/text.h"
#include "reuse/inputs/digest_key.h"
#include "reuse/inputs/input_sets.h"
#include "reuse/inputs/input_state.h"

/* The answer for one input or one set, which many files share. */
typedef struct {
    uint64_t key;
    const char *change; /* interned, or NULL */

    /* For a module that has changed but can still be split and compiled. */
    const char *name;
    const GArray *before, *now;
} Checked;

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
    case INPUT_VARIABLE:
        return state_of_variable(path);
    case INPUT_PROBE:
        return state_of_probe(path);
    case INPUT_LINK:
        return state_of_link(path);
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
    const char *fate = now == STATE_ABSENT ? "is gone" : "is new";
    if (kind == INPUT_VARIABLE && g_str_equal(name, "*"))
        return "it reads every variable or starts a program, and a variable changed";
    if (kind == INPUT_VARIABLE)
        return text_interned("the variable %s changed", name);
    if (kind == INPUT_LOOKUP && g_str_has_suffix(name, "*"))
        return text_interned("the packages installed in %.*s changed", (int)strlen(name) - 1, name);
    if (kind == INPUT_LOOKUP)
        return text_interned("the module %s %s", name, fate);
    if (before == STATE_ABSENT || now == STATE_ABSENT)
        return text_interned("%s %s", name, fate);
    if (kind == INPUT_LISTING)
        return text_interned("the names in the folder %s changed", name);
    return text_interned("%s changed", name);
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

static void check_state(InputSets *sets, Checked *checked, InputKind kind, const char *name,
                        uint64_t state, const char *root) {
    g_autofree char *path = kind == INPUT_VARIABLE ? g_strdup(name) : place_absolute(name);
    g_autofree char *beside = path_beside_new_root(kind, name, root);
    uint64_t now = input_state_keyed(kind, name, present_state(sets, kind, path));
    if (now == state && beside)
        now = present_state(sets, kind, beside);
    if (now == state)
        return;
    checked->change = describe_change(kind, name, state, now);
    const GArray *before = kind == INPUT_MODULE ? stored_outline(sets->digests, state) : NULL;
    const GArray *after = before ? file_outline(sets->digests, g_intern_string(path)) : NULL;
    if (!after)
        return;
    if (g_array_index(before, OutlinePart, PART_OUTSIDE).digest !=
        g_array_index(after, OutlinePart, PART_OUTSIDE).digest)
        checked->change = text_interned("%s changed outside the bodies of its functions", name);
    else if (compiles(sets, path))
        *checked = (Checked){
            .key = checked->key, .name = g_intern_string(name), .before = before, .now = after};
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
    } else {
        g_autofree char *unsealed = input_name_is_sealed(kind, state) ? keyed_unseal(name) : NULL;
        check_state(sets, checked, kind, unsealed ? unsealed : name, state, root);
    }
    return checked;
}

static const char *changed_part(const Checked *module, const SetCursor *member,
                                bool reads_docstrings) {
    for (guint place = PART_DOCSTRINGS; place < module->before->len; place++) {
        bool is_used = place == PART_DOCSTRINGS ? reads_docstrings
                                                : parts_have(member->parts, member->size, place);
        const OutlinePart *before = &g_array_index(module->before, OutlinePart, place);
        const OutlinePart *now = is_used ? outline_find(module->now, before->key) : before;
        if (!now || now->digest != before->digest)
            return text_interned("%s changed in %.*s", module->name, (int)sizeof before->name,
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
