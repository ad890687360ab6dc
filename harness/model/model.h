/* A saved model: its graph, and the parameters stored beside it. */
#pragma once

#include "model/graph.h"
#include "model/locate.h"

typedef enum { STORAGE_NONE, STORAGE_COMBINED, STORAGE_SEPARATE } Storage;

typedef struct {
    char *path; /* of the graph */
    Graph *graph;
    Storage storage;
    GPtrArray *params_paths; /* one combined file, or one for each variable in name order */
    char *info_path;         /* or NULL */

    /* The stored Tensors under the graph's names. Empty if a parameter is no dense tensor,
     * because such a record has a layout of its own. */
    GPtrArray *stored;
    const Tensor *opaque; /* the first such parameter, or NULL */
    char *mismatch;       /* how the stored tensors contradict the graph, or NULL */
} Model;

/* `query` may be NULL. A file that is damaged, or not what its name says, is an error. */
Model *model_open(const char *path, const ModelQuery *query, GError **error);

void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

/* Whether the graph has parameters and no file holds them. */
bool model_lacks_params(const Model *model);

/* Fails, saying why, unless `stored` is exactly the graph's parameters. */
bool model_require_params(const Model *model, GError **error);

/* The stored parameter with this name or structured name, or NULL. */
const Tensor *model_param(const Model *model, const char *name);
