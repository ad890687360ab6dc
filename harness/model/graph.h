/* What both formats say about a model, in one shape.
 *
 * The messages of the functions that parse bytes, here and in params.h and info.h, are written to
 * follow the file's name: "is cut short: ...". */
#pragma once

#include "model/arena.h"
#include "model/tensor.h"

typedef struct Pb__Program Pb__Program;

typedef struct {
    ModelFormat format;
    bool has_version;
    int64_t version;          /* of Paddle for a legacy graph, of the file format for PIR */
    size_t blocks, ops, vars; /* nested ones included */
    size_t nonfinite, nans;   /* PIR: attribute values that are NaN or infinite; just NaN */
    GHashTable *filled_lists; /* PIR: "OP ATTRIBUTE" for each list that is not always empty */
    GTree *op_counts;         /* by op type */
    GPtrArray *inputs, *outputs;
    GPtrArray *params; /* sorted by name, which is their order in a combined file */

    /* Legacy only: the whole message, and its memory. */
    Pb__Program *program;
    Arena *arena;
} Graph;

Graph *legacy_parse(const char *bytes, size_t size, GError **error);
Graph *pir_parse(const char *bytes, size_t size, GError **error);

void graph_free(Graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_free)

size_t graph_op_count(const Graph *graph, const char *type);

/* For the two parsers. `list` is the graph's inputs, outputs or params. */
Graph *graph_new(ModelFormat format);
bool graph_count_op(Graph *graph, const char *type, GError **error);
Tensor *graph_add_tensor(Graph *graph, GPtrArray *list, const char *name, GError **error);
void graph_put_in_order(Graph *graph);
