#include "record/cell.h"

#include "base/array.h"

static const char *const watched_names[] = {[WATCHED_NOTHING] = "nothing",
                                            [WATCHED_UNCOMPARED] = "not comparable",
                                            [WATCHED_AGREE] = "agree",
                                            [WATCHED_DRIFT] = "drift",
                                            [WATCHED_DIFFER] = "differ"};

static void attempt_free(void *attempt) {
    attempt_clear(attempt);
    g_free(attempt);
}

Cell *cell_new(const char *file, const char *name, Column column) {
    Cell *cell = g_new0(Cell, 1);
    cell->file = g_intern_string(file);
    cell->name = g_strdup(name);
    cell->column = column;
    return cell;
}

void cell_free(Cell *cell) {
    attempt_clear(&cell->outcome);
    g_clear_pointer(&cell->findings, g_ptr_array_unref);
    g_clear_pointer(&cell->attempts, g_ptr_array_unref);
    g_clear_pointer(&cell->calls, g_ptr_array_unref);
    g_free(cell->reached);
    g_free(cell->name);
    g_free(cell->note);
    json_decref(cell->difference);
    g_free(cell);
}

static void keep_attempt(Cell *cell, Attempt attempt) {
    if (!cell->attempts)
        cell->attempts = g_ptr_array_new_with_free_func(attempt_free);
    g_ptr_array_add(cell->attempts, g_memdup2(&attempt, sizeof attempt));
}

void cell_add_attempt(Cell *cell, Attempt attempt) {
    if (!cell->attempts)
        keep_attempt(cell, attempt_copy(&cell->outcome));
    keep_attempt(cell, attempt);
}

void cell_add_note(Cell *cell, const char *note) {
    g_autofree char *old = cell->note;
    if (!old)
        cell->note = g_strdup(note);
    else
        cell->note = strstr(old, note) ? g_strdup(old) : g_strconcat(old, "\n", note, NULL);
}

char *cell_id(const Cell *cell) {
    return g_strconcat(cell->file, *cell->name ? "::" : "", cell->name, NULL);
}

int cell_compare(const Cell *a, const Cell *b) {
    int order = a->file == b->file ? strverscmp(a->name, b->name) : strcmp(a->file, b->file);
    return order ? order : column_compare(a->column, b->column);
}

guint cell_hash(const void *pointer) {
    const CellPlace *cell = pointer;
    const void *parts[] = {cell->file, cell->column.paddle, cell->column.mode,
                           cell->column.to_static};
    guint hash = g_str_hash(cell->name);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        hash = hash * 16777619U + g_direct_hash(parts[i]);
    return hash;
}

gboolean cell_same_place(const void *first, const void *second) {
    const CellPlace *a = first;
    const CellPlace *b = second;
    return a->file == b->file && column_equal(a->column, b->column) &&
           g_str_equal(a->name, b->name);
}

json_t *cell_to_json(const Cell *cell) {
    json_t *line =
        json_pack("{ss so so so so so}", "type", "cell", "file", json_text(cell->file), "case",
                  json_text(cell->name), "paddle", json_text(cell->column.paddle), "mode",
                  json_text(cell->column.mode), "to_static", json_text(cell->column.to_static));
    attempt_to_json(&cell->outcome, line);
    finding_list_to_json(cell->findings, line);
    json_put_text(line, "rule", cell->rule);
    json_put_text(line, "placed_by", cell->placed_by);
    json_put_text(line, "when_run", cell->when_run);
    json_put_text(line, "note", cell->note);
    if (cell->left_mode)
        json_object_set_new(line, "left_mode", json_true());
    if (cell->does_less)
        json_object_set_new(line, "does_less", json_true());
    if (cell->reused)
        json_object_set_new(line, "reused", json_true());
    if (cell->has_values)
        json_object_set_new(line, "compared", json_boolean(cell->compared));
    json_put_text(line, "values", watched_names[cell->watched]);
    if (cell->difference)
        json_object_set(line, "difference", cell->difference);
    changed_calls_to_json(cell->calls, line);
    if (cell->reached)
        json_object_set_new(line, "reached", json_loads(cell->reached, 0, NULL));
    if (cell->differs)
        json_object_set_new(line, "differs", json_true());
    if (cell->attempts) {
        json_t *attempts = json_array();
        EACH (Attempt, attempt, cell->attempts)
            json_array_append_new(attempts, attempt_to_json(attempt, json_object()));
        json_object_set_new(line, "attempts", attempts);
    }
    return line;
}

Cell *cell_from_json(const json_t *line, GError **error) {
    const char *file = json_get_string(line, "file");
    const char *name = json_get_string(line, "case");
    const char *mode = json_get_string(line, "mode");
    if (!file || !name || !mode) {
        fail(error, "a cell needs \"file\", \"case\" and \"mode\"");
        return NULL;
    }
    g_autoptr(Cell) cell = cell_new(
        file, name,
        column_make(json_get_string(line, "paddle"), mode, json_get_string(line, "to_static")));
    if (!attempt_from_json(line, &cell->outcome, error))
        return NULL;
    cell->findings = finding_list_from_json(line);
    cell->rule = g_intern_string(json_get_string(line, "rule"));
    cell->placed_by = g_intern_string(json_get_string(line, "placed_by"));
    cell->when_run = g_intern_string(json_get_string(line, "when_run"));
    cell->note = g_strdup(json_get_string(line, "note"));
    cell->left_mode = json_get_bool(line, "left_mode");
    cell->does_less = json_get_bool(line, "does_less");
    cell->reused = json_get_bool(line, "reused");
    cell->has_values = json_object_get(line, "compared") != NULL;
    cell->compared = json_get_bool(line, "compared");
    for (WatchedState state = 0; state < G_N_ELEMENTS(watched_names); state++)
        if (g_strcmp0(watched_names[state], json_get_string(line, "values")) == 0)
            cell->watched = state;
    cell->difference = json_incref(json_object_get(line, "difference"));
    cell->calls = changed_calls_from_json(line);
    cell->reached = json_dumps(json_object_get(line, "reached"), JSON_COMPACT);
    cell->differs = json_get_bool(line, "differs");
    size_t index;
    json_t *item;
    json_array_foreach (json_object_get(line, "attempts"), index, item) {
        Attempt attempt = {0};
        if (!attempt_from_json(item, &attempt, error))
            return NULL;
        keep_attempt(cell, attempt);
    }
    return g_steal_pointer(&cell);
}
