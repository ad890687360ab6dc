#include "report/causes.h"

#include "base/array.h"
#include "base/text.h"
#include "verdict/cause.h"

/* Which op refused an argument does not make another problem. */
static const char refusing_op[] = "\\w+\\(\\)(?=: argument \\(position)";

static void cause_free(void *cause) {
    g_free(((Cause *)cause)->text);
    g_free(cause);
}

static int compare_causes(const void *first, const void *second) {
    const Cause *a = *(Cause *const *)first;
    const Cause *b = *(Cause *const *)second;
    return a->red != b->red ? (int)b->red - (int)a->red : (int)b->cells - (int)a->cells;
}

static Cause *find_cause(Causes *causes, GHashTable *by_key, GRegex *blur, const Cell *cell) {
    g_autofree char *text = attempt_cause_line(&cell->outcome);
    g_autofree char *blurred = g_regex_replace_literal(blur, text, -1, 0, "0", 0, NULL);
    g_autofree char *key = cause_pattern(blurred);
    Cause *cause = g_hash_table_lookup(by_key, key);
    if (!cause) {
        cause = g_new(Cause, 1);
        *cause = (Cause){.first = cell, .text = g_strdup(text)};
        g_ptr_array_add(causes->list, cause);
        g_hash_table_insert(by_key, g_steal_pointer(&key), cause);
    }
    cause->varies = cause->varies || !g_str_equal(cause->text, text);
    return cause;
}

Causes *causes_new(const Results *results, const Matrix *matrix) {
    Causes *causes = g_new(Causes, 1);
    causes->list = g_ptr_array_new_with_free_func(cause_free);
    causes->by_cell = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_key = table_by_string(NULL);
    g_autoptr(GRegex) blur = g_regex_new(refusing_op, 0, 0, NULL);
    EACH (Row, row, matrix->rows) {
        EACH (Cell, cell, row->cells) {
            bool red = results_is_red(results, cell);
            if (!red && !verdict_is_red(cell->outcome.verdict))
                continue;
            Cause *cause = find_cause(causes, by_key, blur, cell);
            cause->cells++;
            cause->red += red;
            g_hash_table_insert(causes->by_cell, cell, cause);
        }
    }
    g_ptr_array_sort(causes->list, compare_causes);
    for (guint i = 0; i < causes->list->len; i++)
        ((Cause *)causes->list->pdata[i])->index = i;
    return causes;
}

void causes_free(Causes *causes) {
    g_ptr_array_unref(causes->list);
    g_hash_table_unref(causes->by_cell);
    g_free(causes);
}
