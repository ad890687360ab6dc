#include "session/causes/model_ops.h"

#include "base/array.h"
#include "record/views/breaks.h"
#include "session/trial.h"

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
        known_causes_take_own(cell, rerun->outcome.facts);
}

void model_ops_explain(const CauseSearch *search) {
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
