#include "session/causes/known_causes.h"

#include "base/array.h"
#include "base/places.h"
#include "base/text.h"
#include "record/views/breaks.h"
#include "runner/process/system.h"
#include "session/causes/experiment.h"
#include "session/causes/explainer.h"
#include "session/trial.h"

enum { MIN_EXPERIMENT_SECONDS = 120 };

static guint interpreter_index(const Plan *plan, const Cell *cell) {
    guint index = 0;
    while (((Interpreter *)plan->interpreters->pdata[index])->label != cell->column.paddle)
        index++;
    return index;
}

static json_t *describe_failure(const CauseSearch *search, const Cell *cell) {
    const Attempt *outcome = &cell->outcome;
    g_autofree char *message = text_first_line(outcome->message);
    g_autofree char *file = outcome->site.file ? place_absolute(outcome->site.file) : NULL;
    json_t *site = file ? json_pack("[oi]", json_text(file), outcome->site.line) : NULL;
    json_t *facts = outcome->facts ? json_loads(outcome->facts, 0, NULL) : NULL;
    bool asks = !cell->differs && (search->is_thorough || verdict_is_red(outcome->verdict));
    return json_pack(
        "{si so so? so? sb sb sb}", "interpreter", interpreter_index(search->session->plan, cell),
        "headline", json_text(message), "site", site, "facts", facts, "ask", asks, "legacy_passes",
        results_under_legacy(search->results, cell) == VERDICT_PASS, "is_unreached", false);
}

static json_t *describe_call(const Plan *plan, const Cell *cell, const ChangedCall *call) {
    g_autofree char *file = place_absolute(call->finding.span.file);
    return json_pack("{si so s[oi] so? sb sb sb}", "interpreter", interpreter_index(plan, cell),
                     "headline", json_text(call->error ? call->error : ""), "site", json_text(file),
                     call->finding.span.line, "facts",
                     call->facts ? json_loads(call->facts, 0, NULL) : NULL, "ask",
                     call->facts && !call->finding.id, "legacy_passes", false, "is_unreached",
                     call->is_unreached);
}

/* `findings` has one for each call, from `next` on. A null stands for code that is meant only for
 * the old Paddle. */
static void explain_calls(Cell *cell, const json_t *findings, size_t *next) {
    for (guint i = 0; array_at(cell->calls, i);) {
        ChangedCall *call = cell->calls->pdata[i];
        const json_t *object = json_array_get(findings, (*next)++);
        Finding finding = finding_from_driver(object);
        if (json_is_null(object)) {
            g_ptr_array_remove_index(cell->calls, i);
            continue;
        }
        finding.evidence = call->finding.evidence;
        if (call->facts && !call->finding.id)
            call->finding = finding;
        i++;
    }
    if (!cell_fails_by_replay(cell))
        return;
    g_clear_pointer(&cell->findings, g_ptr_array_unref);
    EACH (ChangedCall, call, cell->calls)
        if (call->kind != CALL_BENIGN)
            finding_list_add(&cell->findings, call->finding);
}

static const Cell *reference_of(const Results *results, const Cell *differing) {
    EACH (Cell, cell, results->cells)
        if (cell->file == differing->file && cell->differs && cell->watched == WATCHED_AGREE &&
            g_str_equal(cell->name, differing->name))
            return cell;
    return NULL;
}

static bool is_explained_by_replay(const Cell *cell) {
    Frame site = cell->outcome.site;
    EACH (ChangedCall, call, cell->calls) {
        CodeSpan harm = call->consequence.file ? call->consequence : call->finding.span;
        if (call->kind == CALL_BREAKS && call->finding.id && harm.file == site.file &&
            harm.line == site.line)
            return true;
    }
    return false;
}

/* The failures that an experiment may explain. */
static GPtrArray *choose_subjects(const CauseSearch *search) {
    GPtrArray *cells = g_ptr_array_new();
    EACH (Cell, cell, search->results->cells)
        if (cell->watched == WATCHED_DIFFER && !cell_fails_by_replay(cell) &&
            (search->is_thorough || verdict_is_red(cell->outcome.verdict)))
            g_ptr_array_add(cells, cell);
    g_autoptr(Breaks) breaks = search->is_thorough ? breaks_new(search->results) : NULL;
    if (!breaks)
        return cells;
    int failures = 0; /* they go first */
    EACH (Break, broken, breaks->breaks) {
        const char *id = finding_list_first(broken->cell->findings)->id;
        if ((!id || g_str_equal(id, "pir-only")) && !broken->cell->differs &&
            !is_explained_by_replay(broken->cell) &&
            attempt_observed(&broken->cell->outcome) != VERDICT_TIMEOUT)
            g_ptr_array_insert(cells, failures++, (Cell *)broken->cell);
    }
    return cells;
}

static void run_experiments(const CauseSearch *search, const json_t *shims) {
    g_autoptr(GPtrArray) cells = choose_subjects(search);
    double deadline = seconds_now() + MAX(MIN_EXPERIMENT_SECONDS, 2 * search->results->seconds);
    guint untried = 0;
    guint number = 0;
    EACH (Cell, cell, cells) {
        const Plan *plan = search->session->plan;
        guint index = interpreter_index(plan, cell);
        const Interpreter *python = plan->interpreters->pdata[index];
        g_autoptr(json_t) own = json_copy(json_array_get(shims, index));
        json_array_extend(own, search->shims);
        const Cell *reference = cell->differs ? reference_of(search->results, cell) : NULL;
        session_announce(
            search->session,
            text_interned("undoing known changes for failure %u of %u", ++number, cells->len));
        if (seconds_now() > deadline)
            untried++;
        else
            experiment_find_cause(search->session, own, python->version, cell, reference);
    }
    if (untried)
        print_error("warning: time ran out before %u failures were tried with Paddle's changes "
                    "undone; run fewer cases to try them",
                    untried);
}

/* The cases of `irmatrix model` find their own cause and difference, and put them in their facts.
 */
static void take_own_cause(Cell *cell, const char *facts) {
    g_autoptr(json_t) parsed = facts ? json_loads(facts, 0, NULL) : NULL;
    const json_t *known = json_object_get(parsed, "known");
    json_t *difference = json_object_get(known, "difference");
    Finding finding = finding_from_json(json_object_get(known, "cause"));
    if (known)
        g_clear_pointer(&cell->findings, g_ptr_array_unref);
    if (finding.id)
        finding_list_add(&cell->findings, finding);
    if (json_is_object(difference) && !cell->difference)
        cell->difference = json_incref(difference);
}

/* paddle.load runs no op. */
static bool is_model_mismatch(const Plan *plan, const Cell *cell) {
    if (!cell->differs || !cell_has_failed(cell) ||
        g_str_equal(cell->name, "Model.test_paddle_load"))
        return false;
    const TestFile *file = plan_file(plan, cell->file);
    return file && file->kind == CASES_MODEL;
}

static const Cell *reference_cell(const Results *results, const Cell *differing) {
    EACH (Cell, cell, results->cells)
        if (cell->file == differing->file && cell->differs && !cell_has_failed(cell) &&
            g_str_equal(cell->name, differing->name))
            return cell;
    return NULL;
}

/* The loaders of one column have all agreed with its unoptimised graph, so they share the op. */
static const Cell *explained_sibling(const Results *results, const Cell *own) {
    EACH (Cell, cell, results->cells)
        if (cell->file == own->file && column_equal(cell->column, own->column) && cell->differs &&
            cell->difference)
            return cell;
    return NULL;
}

static void trace_cell(const CauseSearch *search, Cell *cell, const Cell *reference) {
    g_autoptr(json_t) settings = json_pack(
        "{s{so so so so}}", "column", "paddle", json_text(reference->column.paddle), "mode",
        json_text(reference->column.mode), "name", json_text(column_name(reference->column)),
        "own_name", json_text(column_name(cell->column)));
    Trial trial = {.experiment = settings};
    trial_add(&trial, cell->file, cell->name, cell->column);
    g_autoptr(Results) results = trial_run(search->session, &trial);
    EACH (Cell, rerun, results->cells)
        take_own_cause(cell, rerun->outcome.facts);
}

/* Runs a model's case again for each column whose outputs differ, and gives its cells the op at
 * which they part as their cause. */
static void explain_models(const CauseSearch *search) {
    EACH (Cell, cell, search->results->cells) {
        const Cell *reference = is_model_mismatch(search->session->plan, cell)
                                    ? reference_cell(search->results, cell)
                                    : NULL;
        const Cell *sibling = reference ? explained_sibling(search->results, cell) : NULL;
        if (sibling) {
            g_clear_pointer(&cell->findings, g_ptr_array_unref);
            EACH (Finding, finding, sibling->findings)
                finding_list_add(&cell->findings, *finding);
            cell->difference = json_incref(sibling->difference);
        } else if (reference) {
            trace_cell(search, cell, reference);
        }
    }
}

void known_causes_find(const CauseSearch *search) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    bool has_red = false;
    EACH (Cell, cell, search->results->cells) {
        if (!cell->column.paddle ||
            !(cell_has_failed(cell) || (cell->calls && !cell_has_passed(cell))))
            continue;
        g_ptr_array_add(cells, cell);
        has_red |= search->is_thorough || verdict_is_red(cell->outcome.verdict);
    }
    if (!has_red || !session_is_sound(search->session))
        return;
    session_announce(search->session, "looking for causes");
    json_t *failures = json_array();
    EACH (Cell, cell, cells)
        json_array_append_new(failures, describe_failure(search, cell));
    EACH (Cell, cell, cells)
        EACH (ChangedCall, call, cell->calls)
            json_array_append_new(failures, describe_call(search->session->plan, cell, call));
    g_autoptr(GError) trouble = NULL;
    g_autoptr(json_t) answer =
        explainer_ask(search->session->plan->interpreters,
                      json_pack("{ss so}", "task", "explain", "failures", failures), &trouble);
    if (!answer) {
        print_error("warning: the causes of the failures are not known: %s", trouble->message);
        return;
    }
    for (guint i = 0; i < cells->len; i++) {
        Cell *cell = cells->pdata[i];
        Finding finding =
            finding_from_driver(json_array_get(json_object_get(answer, "findings"), i));
        g_clear_pointer(&cell->findings, g_ptr_array_unref);
        if (finding.span.file || finding.id || finding.cure || finding.advice)
            finding_list_add(&cell->findings, finding);
        cell->outcome.site.line = finding.span.line;
        if (finding.span.file)
            cell->outcome.site.file = finding.span.file;
        take_own_cause(cell, cell->outcome.facts);
    }
    size_t next = cells->len;
    EACH (Cell, cell, cells)
        explain_calls(cell, json_object_get(answer, "findings"), &next);
    run_experiments(search, json_object_get(answer, "shims"));
    explain_models(search);
    Session *session = search->session;
    EACH (Cell, cell, cells)
        if (session->sinks.record && !session->error &&
            (cell->findings || cell->difference || cell->calls))
            record_cell(session->sinks.record, cell, &session->error);
}
