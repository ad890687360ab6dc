#include "record/views/failure_groups.h"

#include "base/array.h"
#include "verdict/headline.h"

/* Which op refused an argument does not make another problem. */
static const char refusing_op[] = "\\w+\\(\\)(?=: argument \\(position)";

static void group_free(void *group) {
    g_free(((FailureGroup *)group)->text);
    g_free(group);
}

static int compare_groups(const void *first, const void *second) {
    const FailureGroup *a = *(FailureGroup *const *)first;
    const FailureGroup *b = *(FailureGroup *const *)second;
    return a->red != b->red ? (int)b->red - (int)a->red : (int)b->cells - (int)a->cells;
}

static FailureGroup *find_group(FailureGroups *groups, GHashTable *by_key, GRegex *blur,
                                const Cell *cell) {
    g_autofree char *text = attempt_headline(&cell->outcome);
    g_autofree char *blurred = g_regex_replace_literal(blur, text, -1, 0, "0", 0, NULL);
    g_autofree char *key = headline_pattern(blurred);
    FailureGroup *group = g_hash_table_lookup(by_key, key);
    if (!group) {
        group = NEW(FailureGroup, .first = cell, .text = g_strdup(text));
        g_ptr_array_add(groups->list, group);
        g_hash_table_insert(by_key, g_steal_pointer(&key), group);
    }
    group->varies = group->varies || !g_str_equal(group->text, text);
    return group;
}

FailureGroups *failure_groups_new(const Results *results, const Matrix *matrix) {
    FailureGroups *groups = NEW(FailureGroups, .list = g_ptr_array_new_with_free_func(group_free),
                                .by_cell = g_hash_table_new(NULL, NULL));
    g_autoptr(GHashTable) by_key = table_by_string(NULL);
    g_autoptr(GRegex) blur = g_regex_new(refusing_op, 0, 0, NULL);
    EACH (Row, row, matrix->rows) {
        EACH (Cell, cell, row->cells) {
            bool red = results_is_red(results, cell);
            if (!red && !verdict_is_red(cell->outcome.verdict))
                continue;
            FailureGroup *group = find_group(groups, by_key, blur, cell);
            group->cells++;
            group->red += red;
            g_hash_table_insert(groups->by_cell, cell, group);
        }
    }
    g_ptr_array_sort(groups->list, compare_groups);
    for (guint i = 0; i < groups->list->len; i++)
        ((FailureGroup *)groups->list->pdata[i])->index = i;
    return groups;
}

void failure_groups_free(FailureGroups *groups) {
    g_ptr_array_unref(groups->list);
    g_hash_table_unref(groups->by_cell);
    g_free(groups);
}
