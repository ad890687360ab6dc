#include "store/cell.h"

#include "base/array.h"

#include <math.h>

Attempt attempt_copy(const Attempt *attempt) {
    Attempt copy = *attempt;
    copy.message = g_strdup(attempt->message);
    copy.log = g_strdup(attempt->log);
    return copy;
}

void attempt_clear(Attempt *attempt) {
    g_clear_pointer(&attempt->message, g_free);
    g_clear_pointer(&attempt->log, g_free);
}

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
    g_clear_pointer(&cell->attempts, g_ptr_array_unref);
    g_free(cell->name);
    g_free(cell->note);
    g_free(cell);
}

static void keep_attempt(Cell *cell, Attempt attempt) {
    if (!cell->attempts)
        cell->attempts = g_ptr_array_new_with_free_func(attempt_free);
    g_ptr_array_add(cell->attempts, g_memdup2(&attempt, sizeof attempt));
}

/* A retry clears a red round only by passing: one that skips or is stopped proves nothing. */
static Attempt after_retry(Attempt so_far, const Attempt *retry) {
    if (retry->verdict == VERDICT_PASS || retry->verdict == VERDICT_XFAIL) {
        so_far.verdict = VERDICT_FLAKY;
        return so_far;
    }
    return retry->verdict > VERDICT_NOTRUN ? *retry : so_far;
}

static Attempt judge(GPtrArray *attempts) {
    g_autoptr(GArray) rounds = g_array_new(FALSE, TRUE, sizeof(Attempt));
    EACH (Attempt, attempt, attempts) {
        g_array_set_size(rounds, MAX(rounds->len, (guint)attempt->round + 1));
        Attempt *round = &g_array_index(rounds, Attempt, attempt->round);
        if (round->message && attempt->retry)
            *round = after_retry(*round, attempt);
        else if (!round->message || attempt->verdict > round->verdict)
            *round = *attempt;
    }
    Attempt worst = {0};
    for (guint i = 0; i < rounds->len; i++) {
        const Attempt *round = &g_array_index(rounds, Attempt, i);
        if (round->message && (!worst.message || round->verdict > worst.verdict))
            worst = *round;
    }
    return attempt_copy(&worst);
}

void cell_add_attempt(Cell *cell, Attempt attempt) {
    if (!cell->outcome.message) {
        cell->outcome = attempt;
        return;
    }
    if (cell->attempts)
        attempt_clear(&cell->outcome);
    else
        keep_attempt(cell, cell->outcome);
    keep_attempt(cell, attempt);
    cell->outcome = judge(cell->attempts);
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
    const Cell *cell = pointer;
    const void *parts[] = {cell->file, cell->column.paddle, cell->column.mode,
                           cell->column.to_static};
    guint hash = g_str_hash(cell->name);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        hash = hash * 16777619U + g_direct_hash(parts[i]);
    return hash;
}

gboolean cell_same_place(const void *first, const void *second) {
    const Cell *a = first;
    const Cell *b = second;
    return a->file == b->file && column_equal(a->column, b->column) &&
           g_str_equal(a->name, b->name);
}

static void put_text(json_t *object, const char *key, const char *text) {
    if (text)
        json_object_set_new(object, key, json_text(text));
}

static json_t *microseconds(double seconds) {
    return json_real(round(seconds * 1e6) / 1e6);
}

static json_t *put_attempt(json_t *object, const Attempt *attempt) {
    put_text(object, "verdict", verdict_name(attempt->verdict));
    json_object_set_new(object, "seconds", microseconds(attempt->seconds));
    put_text(object, "message", attempt->message);
    if (attempt->start > 0)
        json_object_set_new(object, "start", microseconds(attempt->start));
    put_text(object, "log", attempt->log);
    if (attempt->line)
        json_object_set_new(object, "line", json_integer(attempt->line));
    if (attempt->round)
        json_object_set_new(object, "round", json_integer(attempt->round));
    if (attempt->retry)
        json_object_set_new(object, "retry", json_true());
    return object;
}

json_t *cell_to_json(const Cell *cell) {
    json_t *line =
        json_pack("{ss so so so so so}", "type", "cell", "file", json_text(cell->file), "case",
                  json_text(cell->name), "paddle", json_text(cell->column.paddle), "mode",
                  json_text(cell->column.mode), "to_static", json_text(cell->column.to_static));
    put_attempt(line, &cell->outcome);
    put_text(line, "rule", cell->rule);
    put_text(line, "placed_by", cell->placed_by);
    put_text(line, "when_run", cell->when_run);
    put_text(line, "note", cell->note);
    if (cell->left_mode)
        json_object_set_new(line, "left_mode", json_true());
    if (cell->differs)
        json_object_set_new(line, "differs", json_true());
    if (cell->attempts) {
        json_t *attempts = json_array();
        EACH (Attempt, attempt, cell->attempts)
            json_array_append_new(attempts, put_attempt(json_object(), attempt));
        json_object_set_new(line, "attempts", attempts);
    }
    return line;
}

/* A record may come from elsewhere, so it cannot point a report at a file outside logs/. */
static char *log_inside_folder(const char *log) {
    return log && g_str_has_prefix(log, "logs/") && !strstr(log, "/../") ? g_strdup(log) : NULL;
}

static bool get_attempt(const json_t *object, Attempt *attempt, GError **error) {
    const char *verdict = json_get_string(object, "verdict");
    const char *message = json_get_string(object, "message");
    if (!verdict_parse(verdict, &attempt->verdict))
        return fail(error, "unknown verdict '%s'", verdict ? verdict : "");
    attempt->start = json_get_number(object, "start");
    attempt->seconds = json_get_number(object, "seconds");
    attempt->message = g_strdup(message ? message : "");
    attempt->log = log_inside_folder(json_get_string(object, "log"));
    attempt->line = (int)json_get_integer(object, "line");
    attempt->round = (int)json_get_integer(object, "round");
    attempt->retry = json_get_bool(object, "retry");
    return true;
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
    if (!get_attempt(line, &cell->outcome, error))
        return NULL;
    cell->rule = g_intern_string(json_get_string(line, "rule"));
    cell->placed_by = g_intern_string(json_get_string(line, "placed_by"));
    cell->when_run = g_intern_string(json_get_string(line, "when_run"));
    cell->note = g_strdup(json_get_string(line, "note"));
    cell->left_mode = json_get_bool(line, "left_mode");
    cell->differs = json_get_bool(line, "differs");
    size_t index;
    json_t *item;
    json_array_foreach (json_object_get(line, "attempts"), index, item) {
        Attempt attempt = {0};
        if (!get_attempt(item, &attempt, error))
            return NULL;
        keep_attempt(cell, attempt);
    }
    return g_steal_pointer(&cell);
}
