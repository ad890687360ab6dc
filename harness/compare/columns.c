#include "compare/columns.h"

#include "base/array.h"
#include "compare/same_values.h"

struct Samples {
    GPtrArray *all;
    GHashTable *by_cell;
    GArray *columns; /* of Column: all in which a case has passed, in reading order */
};

static void sample_free(void *pointer) {
    Sample *sample = pointer;
    planned_cell_unref(sample->planned);
    g_ptr_array_unref(sample->values);
    g_free(sample->difference);
    g_free(sample);
}

Samples *samples_new(void) {
    Samples *samples = g_new(Samples, 1);
    *samples = (Samples){g_ptr_array_new_with_free_func(sample_free), g_hash_table_new(NULL, NULL),
                         g_array_new(FALSE, FALSE, sizeof(Column))};
    return samples;
}

void samples_free(Samples *samples) {
    g_ptr_array_unref(samples->all);
    g_hash_table_unref(samples->by_cell);
    g_array_unref(samples->columns);
    g_free(samples);
}

static void add_column(GArray *columns, Column column) {
    guint at = 0;
    while (at < columns->len && column_compare(g_array_index(columns, Column, at), column) < 0)
        at++;
    if (at == columns->len || !column_equal(g_array_index(columns, Column, at), column))
        g_array_insert_val(columns, at, column);
}

void samples_add(Samples *samples, Cell *cell, const PlannedCell *planned, GPtrArray *values) {
    add_column(samples->columns, cell->column);
    if (!values)
        return;
    Sample *sample = g_hash_table_lookup(samples->by_cell, cell);
    if (sample) {
        g_ptr_array_unref(sample->values);
    } else {
        sample = g_new(Sample, 1);
        *sample = (Sample){cell, planned_cell_ref((PlannedCell *)planned)};
        g_ptr_array_add(samples->all, sample);
        g_hash_table_insert(samples->by_cell, cell, sample);
    }
    sample->values = g_ptr_array_ref(values);
}

/* A column that passed without handing anything over, since that is a difference too; else the
 * first that is not expected to fail. */
static Cell *find_reference(const Samples *samples, const Results *results, const Cell *own) {
    Cell *first = NULL;
    for (guint i = 0; i < samples->columns->len; i++) {
        Cell *cell =
            results_find(results, own->file, own->name, g_array_index(samples->columns, Column, i));
        bool has_values = g_hash_table_contains(samples->by_cell, cell);
        if (cell && !has_values && cell->outcome.verdict == VERDICT_PASS)
            return cell;
        if (cell && has_values && (!first || (first->rule && !cell->rule)))
            first = cell;
    }
    return first;
}

const GPtrArray *samples_compare(Samples *samples, const Results *results) {
    EACH (Sample, sample, samples->all) {
        sample->reference = find_reference(samples, results, sample->cell);
        const Sample *known = g_hash_table_lookup(samples->by_cell, sample->reference);
        if (sample->reference && known != sample)
            sample->difference =
                same_compare(known ? known->values : NULL, column_name(sample->reference->column),
                             sample->values, column_name(sample->cell->column));
    }
    return samples->all;
}
