/* Moves the constants of a legacy graph between Scalars and typed lists: see constants.h. */
#pragma once

#include "model/graph.h"

typedef enum { FORM_NO_SCALAR, FORM_SCALAR } ValueForm;

typedef struct {
    size_t moved; /* ops whose constants changed their attribute */
    size_t lossy; /* ops whose constants changed their value */
} Conversion;

/* Converts every block and stamps the versions. After a failure the graph is only fit to free. */
bool graph_convert(Graph *graph, ValueForm form, bool allow_lossy, Conversion *done,
                   GError **error);
