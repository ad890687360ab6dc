/* Which files each file comes after. */
#pragma once

#include "rules/rules.h"
#include "rules/test_index.h"

typedef struct {
    const char *path; /* interned */
    const Rule *rule; /* NULL if the command line gave the order */
} AfterLink;

typedef struct AfterGraph AfterGraph;

/* `tests` may be NULL if there is no after rule. */
AfterGraph *after_graph_new(const Rules *rules, const TestIndex *tests);
void after_graph_free(AfterGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AfterGraph, after_graph_free)

/* An order from the command line. Both paths are interned. */
void after_graph_add(AfterGraph *graph, const char *path, const char *earlier);

/* A borrowed array of AfterLink, whatever the rules' conditions. NULL if a name in a rule stands
 * for no file, or if the file is in or behind a circle. `blamed` then gets the rule, if any. */
const GPtrArray *after_graph_links(AfterGraph *graph, const char *path, const Rule **blamed,
                                   GError **error);
