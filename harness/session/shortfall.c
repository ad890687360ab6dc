#include "session/shortfall.h"

#include "base/array.h"
#include "base/text.h"
#include "record/views/breaks.h"
#include "session/trial.h"

/* Without an error to explain it, a line may have been missed by chance. */
enum { CONFIRMATIONS = 3 };

static json_t *reach_of(const Cell *cell) {
    return cell && cell->outcome.reach ? json_loads(cell->outcome.reach, 0, NULL) : NULL;
}

static bool has_more(const json_t *reach, const json_t *other, const char *counts) {
    const char *key;
    json_t *count;
    json_object_foreach (json_object_get(reach, counts), key, count)
        if (json_integer_value(count) > json_get_integer(json_object_get(other, counts), key))
            return true;
    return false;
}

/* A file is gone, empty or no longer of its kind, as against one whose numbers differ. */
static bool lacks_a_file(const Cell *cell) {
    return cell->differs && json_object_get(cell->difference, "written") &&
           !json_object_get(cell->difference, "sides");
}

/* Also a step that fails, if it is not clear which of the failures within it is the new one. */
static bool is_suspect(const Cell *before, const Cell *now) {
    if (!now || now->reused || now->outcome.verdict == VERDICT_DISABLED)
        return false;
    g_autoptr(json_t) old = reach_of(before);
    g_autoptr(json_t) new = reach_of(now);
    if (cell_has_passed(now) || now->differs)
        return has_more(old, new, "values") || has_more(new, old, "failures") || lacks_a_file(now);
    return cell_has_failed(now) && new &&
           (json_get_bool(new, "is_unclear") || has_more(old, NULL, "failures"));
}

static Column on_paddle(const Cell *cell, const char *label) {
    return (Column){
        .paddle = label, .mode = cell->column.mode, .to_static = cell->column.to_static};
}

static Results *follow(Session *session, const GPtrArray *cells, const char *label) {
    Trial trial = {.follows = true, .lacks_files = lacks_a_file(cells->pdata[0])};
    EACH (Cell, cell, cells)
        trial_add(&trial, cell->file, cell->name, on_paddle(cell, label));
    return trial_run(session, &trial);
}

static void take_failure(Cell *cell, const Cell *rerun, bool does_less) {
    Attempt outcome = attempt_copy(&rerun->outcome);
    outcome.log = g_steal_pointer(&cell->outcome.log);
    outcome.start = cell->outcome.start;
    outcome.seconds = cell->outcome.seconds;
    attempt_clear(&cell->outcome);
    cell->outcome = outcome;
    cell->does_less = does_less;
    cell->differs = false;
    cell->watched = WATCHED_OFF;
    g_clear_pointer(&cell->note, g_free);
    g_clear_pointer(&cell->difference, json_decref);
}

static void note_less(Cell *cell, const char *note) {
    cell->does_less = true;
    g_free(cell->note);
    cell->note = g_strdup(note);
}

/* Returns whether it has to be confirmed again. */
static bool settle(Cell *cell, const Cell *before, const Cell *now, bool is_last) {
    g_autoptr(json_t) reach = reach_of(now);
    bool is_followed = json_object_get(reach, "does_less") != NULL;
    bool had_passed = cell_has_passed(cell);
    if (!had_passed && !cell->differs) {
        if (is_followed && cell_has_failed(now))
            take_failure(cell, now, json_get_bool(reach, "does_less"));
    } else if (json_get_bool(reach, "does_less")) {
        if (json_get_bool(reach, "is_certain") || (had_passed && is_last))
            take_failure(cell, now, true);
        else
            return had_passed;
    } else if (had_passed &&
               (!before || !cell_has_passed(before) || !now || !cell_has_passed(now))) {
        note_less(cell, "it seemed to do less, and did not pass when it was run again to see why");
    } else if (had_passed && json_get_string(reach, "note")) {
        note_less(cell, json_get_string(reach, "note"));
    }
    return false;
}

/* Takes the cells, and returns those that are still in doubt. */
static GPtrArray *confirm(Session *session, GPtrArray *taken, bool is_last) {
    const RunInfo *info = &session->sinks.results->info;
    g_autoptr(GPtrArray) cells = taken;
    g_autoptr(Results) old = follow(session, cells, info->from);
    g_autoptr(Results) new = follow(session, cells, info->to);
    GPtrArray *doubtful = g_ptr_array_new();
    if (!session_is_sound(session))
        return doubtful;
    EACH (Cell, cell, cells) {
        if (settle(cell, results_find(old, cell->file, cell->name, on_paddle(cell, info->from)),
                   results_find(new, cell->file, cell->name, cell->column), is_last))
            g_ptr_array_add(doubtful, cell);
        else if (!session->error)
            record_cell(session->sinks.record, cell, &session->error);
    }
    return doubtful;
}

void shortfall_find_early_ends(Session *session) {
    const Results *results = session->sinks.results;
    g_autoptr(Breaks) breaks = breaks_new(results);
    g_autoptr(GPtrArray) for_files = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    EACH (Cell, before, breaks->passed) {
        Cell *now =
            results_find(results, before->file, before->name, on_paddle(before, breaks->to));
        if (is_suspect(before, now))
            g_ptr_array_add(lacks_a_file(now) ? for_files : others, now);
    }
    if (!(for_files->len + others->len) || !session_is_sound(session))
        return;
    session_announce(session, "following the cases that seem to do less");
    session->plan->accounts = runner_make_folder(session->runner, &session->error);
    if (for_files->len)
        g_ptr_array_unref(confirm(session, g_steal_pointer(&for_files), true));
    for (int round = 1; round <= CONFIRMATIONS && others->len; round++)
        others = confirm(session, others, round == CONFIRMATIONS);
}

static char *without_parameters(const Cell *cell) {
    return g_strdup_printf("%s::%.*s %s", cell->file, (int)strcspn(cell->name, "["), cell->name,
                           cell->column.mode);
}

/* pytest makes a case's name from its parameters, and these may print otherwise on the new Paddle.
 * For each function, this has an array of the cases that only the new one has. */
static GHashTable *find_renamed(const Results *results, const Breaks *breaks) {
    GHashTable *renamed = table_by_string((GDestroyNotify)g_ptr_array_unref);
    EACH (Cell, cell, results->cells) {
        if (cell->column.paddle != breaks->to || !strchr(cell->name, '[') ||
            results_find(results, cell->file, cell->name, on_paddle(cell, breaks->from)))
            continue;
        g_autofree char *key = without_parameters(cell);
        if (!g_hash_table_contains(renamed, key))
            g_hash_table_insert(renamed, g_strdup(key), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(renamed, key), cell);
    }
    return renamed;
}

/* Rules can keep a file out of a column, and a row of its own says why it has no cases there. */
static bool should_be_there(const Session *session, const TestFile *file, Column column) {
    const Cell *row = results_find(session->sinks.results, file->path, "",
                                   (Column){.paddle = column.paddle, .mode = column.mode});
    if (file->kind != CASES_PYTHON || (row && !cell_has_passed(row) && !cell_has_failed(row)))
        return false;
    const Interpreter *python = session->plan->interpreters->pdata[1];
    if (file->collected_by && !g_ptr_array_find(file->collected_by, python, NULL))
        return true;
    EACH (Task, task, session->tasks)
        if (task->file == file && task->python == python && task->mode == column.mode)
            return true;
    return false;
}

static Cell *missing_cell(const Session *session, const TestFile *file, const Cell *before,
                          const Cell *successor) {
    const RunInfo *info = &session->sinks.results->info;
    Task task = {
        .file = file, .python = session->plan->interpreters->pdata[1], .mode = before->column.mode};
    g_autoptr(ProcessSpec) spec = process_spec_new(session->plan, &task, NULL, NULL);
    g_autoptr(PlannedCell) planned = resolve_row(spec, before->name);
    Cell *cell = cell_new(file->path, before->name, on_paddle(before, info->to));
    char *causes[] = {(char *)text_interned("this case is not collected on %s", info->to), NULL};
    Observation missing = {
        .verdict = VERDICT_ERROR, .phase = PHASE_SETUP, .message = causes[0], .causes = causes};
    Evidence evidence = {.observation = &missing};
    Judgement judgement = verdict_derive(&evidence, 1, &planned->expected);
    cell->outcome = successor
                        ? attempt_copy(&successor->outcome)
                        : attempt_from(&judgement, &planned->expected, "", before->outcome.line);
    cell->does_less = cell_has_failed(cell);
    if (successor) {
        cell->note = g_strdup_printf("on %s its name is %s", info->to, successor->name);
        EACH (Finding, finding, successor->findings)
            finding_list_add(&cell->findings, *finding);
    }
    return cell;
}

void shortfall_add_missing_cases(Session *session) {
    Results *results = session->sinks.results;
    g_autoptr(Breaks) breaks = breaks_new(results);
    g_autoptr(GHashTable) renamed = find_renamed(results, breaks);
    EACH (Cell, before, results->cells) {
        Column column = on_paddle(before, breaks->to);
        if (before->column.paddle != breaks->from || before->reused || !*before->name ||
            results_find(results, before->file, before->name, column) || !session_is_sound(session))
            continue;
        g_autofree char *key = without_parameters(before);
        GPtrArray *others = g_hash_table_lookup(renamed, key);
        const Cell *successor = array_at(others, 0) ? g_ptr_array_steal_index(others, 0) : NULL;
        const TestFile *file = plan_file(session->plan, before->file);
        if (g_ptr_array_find(breaks->untested, before, NULL) &&
            should_be_there(session, file, column))
            record_cell(session->sinks.record,
                        results_put(results, missing_cell(session, file, before, successor)),
                        &session->error);
    }
}
