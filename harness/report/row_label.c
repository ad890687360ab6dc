#include "report/summary.h"

#include "base/array.h"

typedef enum { AXIS_MODE, AXIS_TO_STATIC, AXIS_PADDLE, AXIS_COUNT } Axis;

/* Sets of axes, the simplest explanation first. */
enum { MODE = 1 << AXIS_MODE, TO_STATIC = 1 << AXIS_TO_STATIC, PADDLE = 1 << AXIS_PADDLE };
static const unsigned explanations[] = {MODE,
                                        TO_STATIC,
                                        PADDLE,
                                        MODE | TO_STATIC,
                                        MODE | PADDLE,
                                        TO_STATIC | PADDLE,
                                        MODE | TO_STATIC | PADDLE};

static const char *value_on(const Cell *cell, Axis axis) {
    const char *values[] = {cell->column.mode, cell->column.to_static, cell->column.paddle};
    return values[axis] ? values[axis] : "plain";
}

static bool says_nothing(const Cell *cell) {
    return verdict_was_kept_out(cell->outcome.verdict) || cell->outcome.verdict == VERDICT_NOTRUN;
}

/* Here a skip is further from a pass than a flake is. */
static bool is_further_from_pass(Verdict verdict, Verdict than) {
    return !verdict_is_pass(verdict) && (verdict_is_pass(than) || verdict_is_worse(verdict, than));
}

/* Red cells stand against green ones; where all are of one colour, the worst against the rest. */
static void split(const Row *row, GPtrArray *odd, GPtrArray *rest) {
    Verdict worst = VERDICT_PASS;
    bool has_green = false;
    EACH (Cell, cell, row->cells) {
        if (says_nothing(cell))
            continue;
        has_green |= !verdict_is_red(cell->outcome.verdict);
        worst = is_further_from_pass(cell->outcome.verdict, worst) ? cell->outcome.verdict : worst;
    }
    EACH (Cell, cell, row->cells) {
        Verdict verdict = cell->outcome.verdict;
        if (!says_nothing(cell))
            g_ptr_array_add(verdict == worst || (has_green && verdict_is_red(verdict)) ? odd : rest,
                            cell);
    }
}

static GPtrArray *values_on(GPtrArray *cells, Axis axis) {
    GPtrArray *values = g_ptr_array_new();
    EACH (Cell, cell, cells)
        array_add_once(values, value_on(cell, axis));
    return values;
}

/* NULL if the odd cells' values on these axes also take in one of the rest. */
static char *explain(GPtrArray *odd, GPtrArray *rest, unsigned axes) {
    g_autoptr(GString) phrase = g_string_new("only");
    g_autoptr(GPtrArray) taken_in = g_ptr_array_copy(rest, NULL, NULL);
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        if (!(axes & (1U << axis)))
            continue;
        g_autoptr(GPtrArray) values = values_on(odd, axis);
        for (guint i = taken_in->len; i-- > 0;)
            if (!array_has_string(values, value_on(taken_in->pdata[i], axis)))
                g_ptr_array_remove_index_fast(taken_in, i);
        g_autofree char *joined = array_join(values, " and ");
        const char *link = axis == AXIS_PADDLE                       ? " on "
                           : axis == AXIS_TO_STATIC && (axes & MODE) ? " with "
                                                                     : " ";
        g_string_append_printf(phrase, "%s%s", link, joined);
    }
    return taken_in->len ? NULL : g_strdup(phrase->str);
}

char *row_label(const Row *row) {
    if (!row->differs)
        return NULL;
    g_autoptr(GPtrArray) odd = g_ptr_array_new();
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    split(row, odd, rest);
    for (size_t i = 0; i < G_N_ELEMENTS(explanations); i++) {
        char *phrase = explain(odd, rest, explanations[i]);
        if (phrase)
            return phrase;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH (Cell, cell, odd)
        g_ptr_array_add(names, (char *)column_name(cell->column));
    g_autofree char *joined = array_join(names, ", ");
    return g_strconcat("only ", joined, NULL);
}
