#include "session/causes/experiment.h"

#include "base/array.h"
#include "base/files.h"
#include "base/tree.h"
#include "record/views/breaks.h"
#include "session/trial.h"
#include "verdict/headline.h"

enum { MAX_RERUNS = 40, MAX_LOG_BYTES = 16 << 20 };

typedef struct {
    Session *session;
    json_t *shims;
    const char *version;
    const char *log; /* where the child notes a finding for each shim and call */
    int reruns;
    const Cell *cell;
    const Cell *reference; /* if the cell's values differ, the cell that they differ from */
} Experiment;

/* A difference that is now found at another line is gone from this one. */
static bool has_recovered(const Experiment *experiment, const Cell *cell) {
    Frame site = experiment->cell->outcome.site;
    if (!experiment->reference)
        return cell_has_passed(cell);
    if (cell->watched != WATCHED_DIFFER)
        return cell->watched >= WATCHED_AGREE;
    return json_get_bool(cell->difference, "traced") &&
           (cell->outcome.site.file != site.file || cell->outcome.site.line != site.line);
}

/* `only` is an array of lines of the log, or NULL for every shim at every call. */
static bool passes_with(Experiment *experiment, json_t *only) {
    g_autoptr(json_t) settings =
        json_pack("{ss sO sO? so}", "version", experiment->version, "shims", experiment->shims,
                  "only", only, "log", json_text(only ? "/dev/null" : experiment->log));
    experiment->reruns++;
    const Cell *subject = experiment->cell;
    Trial trial = {.experiment = settings, .beside = experiment->reference};
    trial_add(&trial, subject->file, subject->name, subject->column);
    g_autoptr(Results) results = trial_run(experiment->session, &trial);
    bool passed = !*subject->name;
    EACH (Cell, cell, results->cells) {
        if (cell_same_place(cell, subject))
            return has_recovered(experiment, cell);
        passed &= !cell_has_failed(cell);
    }
    return passed && session_is_sound(experiment->session);
}

static json_t *read_log(const char *path) {
    json_t *applied = json_array();
    g_autofree char *text = file_read(path, MAX_LOG_BYTES, NULL, NULL);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    for (char **line = lines; *line; line++)
        json_array_append_new(applied, json_loads(*line, 0, NULL));
    return applied;
}

static json_t *without(const json_t *all, size_t start, size_t end) {
    json_t *rest = json_array();
    for (size_t i = 0; i < json_array_size(all); i++)
        if (i < start || i >= end)
            json_array_append(rest, json_array_get(all, i));
    return rest;
}

/* Drops ever smaller runs of what was applied, the latest first, as long as the case still passes.
 * A flaky case passes with nothing applied, and so is left with nothing. */
static bool minimize(Experiment *experiment, json_t **applied) {
    for (size_t size = json_array_size(*applied); size; size = size == 1 ? 0 : (size + 1) / 2) {
        for (size_t end = json_array_size(*applied); end; end -= MIN(size, end)) {
            size_t start = end - MIN(size, end);
            bool is_tried = !start && end == json_array_size(*applied) && experiment->reruns > 1;
            g_autoptr(json_t) rest = without(*applied, start, end);
            if (experiment->reruns == MAX_RERUNS)
                return false;
            if (!is_tried && passes_with(experiment, rest)) {
                json_decref(*applied);
                *applied = g_steal_pointer(&rest);
            }
        }
    }
    return json_array_size(*applied) > 0;
}

static void blame(Cell *cell, const json_t *applied) {
    g_clear_pointer(&cell->findings, g_ptr_array_unref);
    for (size_t i = 0; i < json_array_size(applied); i++)
        finding_list_add(&cell->findings, finding_from_driver(json_array_get(applied, i)));
    CodeSpan first = finding_list_first(cell->findings)->span;
    cell->outcome.site = (Frame){.file = first.file, .line = first.line};
}

void experiment_find_cause(Session *session, json_t *shims, const char *version, Cell *cell,
                           const Cell *reference) {
    g_autofree char *id = cell_id(cell);
    g_autofree char *headline = attempt_headline(&cell->outcome);
    g_autofree char *pattern = headline_pattern(headline);
    g_autofree char *failure = g_strjoin("\n", id, column_name(cell->column), pattern,
                                         finding_list_first(cell->findings)->source, NULL);
    if (!json_array_size(shims) || !session_is_sound(session) ||
        g_hash_table_contains(session->unexplained, failure))
        return;
    g_autofree char *scratch = runner_make_folder(session->runner, &session->error);
    if (!scratch)
        return;
    g_autofree char *log = g_build_filename(scratch, "applied", NULL);
    Experiment experiment = {.session = session,
                             .shims = shims,
                             .version = version,
                             .log = log,
                             .cell = cell,
                             .reference = reference};
    g_autoptr(json_t) applied = passes_with(&experiment, NULL) ? read_log(log) : json_array();
    tree_remove(scratch);
    if (minimize(&experiment, &applied) && session_is_sound(session))
        blame(cell, applied);
    else
        g_hash_table_add(session->unexplained, g_steal_pointer(&failure));
}
