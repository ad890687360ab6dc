#include "model/graph.h"
#include "base/array.h"

#include <string.h>

Graph *graph_new(ModelFormat format) {
    return NEW(Graph, .format = format,
               .op_counts = g_tree_new_full(tree_compare_strings, NULL, g_free, NULL),
               .filled_lists = table_by_string(NULL), .inputs = tensors_new(),
               .outputs = tensors_new(), .params = tensors_new());
}

void graph_free(Graph *graph) {
    g_tree_unref(graph->op_counts);
    g_hash_table_unref(graph->filled_lists);
    g_ptr_array_unref(graph->inputs);
    g_ptr_array_unref(graph->outputs);
    g_ptr_array_unref(graph->params);
    g_clear_pointer(&graph->arena, arena_free);
    g_free(graph);
}

size_t graph_op_count(const Graph *graph, const char *type) {
    return GPOINTER_TO_SIZE(g_tree_lookup(graph->op_counts, type));
}

static bool check_name(const char *name, GError **error) {
    return strlen(name) <= MAX_NAME_BYTES ||
           fail(error, "has a name over the limit of %d bytes; it is damaged", MAX_NAME_BYTES);
}

bool graph_count_op(Graph *graph, const char *type, GError **error) {
    if (!check_name(type, error))
        return false;
    graph->ops++;
    size_t count = graph_op_count(graph, type) + 1;
    g_tree_insert(graph->op_counts, g_strdup(type), GSIZE_TO_POINTER(count));
    return g_tree_nnodes(graph->op_counts) <= MAX_OP_TYPES ||
           fail(error, "is over the limit of %d kinds of op", MAX_OP_TYPES);
}

Tensor *graph_add_tensor(Graph *graph, GPtrArray *list, const char *name, GError **error) {
    if (graph->inputs->len + graph->outputs->len + graph->params->len >= MAX_TENSORS)
        return fail_null(error, "is over the limit of %d parameters, inputs and outputs",
                         MAX_TENSORS);
    return check_name(name, error) ? tensors_add(list, name) : NULL;
}

static int by_name(const void *a, const void *b) {
    return strcmp((*(Tensor *const *)a)->name, (*(Tensor *const *)b)->name);
}

static int by_column(const void *a, const void *b) {
    int left = (*(Tensor *const *)a)->column;
    int right = (*(Tensor *const *)b)->column;
    return (left > right) - (left < right);
}

void graph_put_in_order(Graph *graph) {
    g_ptr_array_sort(graph->inputs, by_column);
    g_ptr_array_sort(graph->outputs, by_column);
    g_ptr_array_sort(graph->params, by_name);

    /* Several blocks may declare one parameter. The sort is stable, so the first one stays. */
    void **params = graph->params->pdata;
    guint kept = 0;
    for (guint i = 0; i < graph->params->len; i++) {
        void *param = params[i];
        if (kept == 0 || by_name(&params[kept - 1], &param) != 0) {
            params[i] = params[kept];
            params[kept++] = param;
        }
    }
    g_ptr_array_set_size(graph->params, (int)kept);
}
