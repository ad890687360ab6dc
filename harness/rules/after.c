#include "rules/after.h"

#include "base/array.h"
#include "base/text.h"

enum { MAX_CHAIN = 1000 };

struct AfterGraph {
    const Rules *rules;
    const TestIndex *tests;
    GHashTable *typed; /* the earlier path, by path */
    GHashTable *named; /* an array of paths, by the Pattern of a predecessor */
    GHashTable *links; /* by path, once all that it comes after is known to be sound */
    GPtrArray *chain;  /* the paths that are being followed */
};

static GHashTable *table_of_arrays(void) {
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
}

AfterGraph *after_graph_new(const Rules *rules, const TestIndex *tests) {
    return NEW(AfterGraph, .rules = rules, .tests = tests, .typed = g_hash_table_new(NULL, NULL),
               .named = table_of_arrays(), .links = table_of_arrays(), .chain = g_ptr_array_new());
}

void after_graph_free(AfterGraph *graph) {
    g_hash_table_unref(graph->typed);
    g_hash_table_unref(graph->named);
    g_hash_table_unref(graph->links);
    g_ptr_array_unref(graph->chain);
    g_free(graph);
}

void after_graph_add(AfterGraph *graph, const char *path, const char *earlier) {
    g_hash_table_insert(graph->typed, (char *)path, (char *)earlier);
}

static bool is_declared(const Rules *rules, const char *path) {
    g_autoptr(GPtrArray) patterns = rules_for_file(rules, path);
    EACH (Pattern, pattern, patterns) {
        Action action = pattern->rule->action;
        if (action == ACTION_SCRIPT || action == ACTION_NOTEBOOK || action == ACTION_COMMAND)
            return true;
    }
    return false;
}

static void *no_such_name(const TestIndex *tests, const char *name, GError **error) {
    const char *near = text_nearest_in(name, tests->all);
    return near
               ? fail_null(error, "'%s' matches no file or command; did you mean '%s'?", name, near)
               : fail_null(error, "'%s' matches no file or command; name one that runs first",
                           name);
}

/* A name stands for the cases that it matches, or else for the one file that has it. */
static GPtrArray *find_named(const AfterGraph *graph, const char *name, GError **error) {
    g_autoptr(GPtrArray) found = test_index_find(graph->tests, name);
    if (!found->len)
        return no_such_name(graph->tests, name, error);
    if (found->len == 1 || g_ptr_array_find(graph->tests->tests, found->pdata[0], NULL))
        return g_steal_pointer(&found);
    g_autoptr(GPtrArray) declared = g_ptr_array_new();
    EACH (char, path, found)
        if (is_declared(graph->rules, path))
            g_ptr_array_add(declared, path);
    if (declared->len)
        return g_steal_pointer(&declared);
    return fail_null(error,
                     "'%s' matches %s and %s, and neither is a case; write the path of one, or add "
                     "a script rule",
                     name, (char *)found->pdata[0], (char *)found->pdata[1]);
}

static bool add_links(AfterGraph *graph, const char *path, const Rule *rule, GPtrArray *links,
                      GError **error) {
    EACH (Pattern, pattern, rule->predecessors) {
        GPtrArray *named = g_hash_table_lookup(graph->named, pattern);
        if (!named) {
            if (!(named = find_named(graph, pattern->file_glob, error)))
                return false;
            g_hash_table_insert(graph->named, pattern, named);
        }
        /* In `after *.py prepare.py`, prepare.py does not wait for itself. */
        EACH (char, earlier, named)
            if (!g_str_equal(earlier, path))
                g_ptr_array_add(links, NEW(AfterLink, g_intern_string(earlier), rule));
    }
    return true;
}

static bool check_chain(const GPtrArray *chain, const char *path, GError **error) {
    guint start;
    if (!g_ptr_array_find((GPtrArray *)chain, path, &start))
        return chain->len < MAX_CHAIN ||
               fail(error, "over %d steps come one after another; join some of them", MAX_CHAIN);
    g_autoptr(GString) circle = g_string_new(NULL);
    for (guint i = start; i < chain->len; i++)
        g_string_append_printf(circle, "%s after ", (char *)chain->pdata[i]);
    return fail(error, "these wait for each other: %s%s; take one order out", circle->str, path);
}

static bool follow_links(AfterGraph *graph, const GPtrArray *links, const Rule **blamed,
                         GError **error) {
    EACH (AfterLink, link, links) {
        if (after_graph_links(graph, link->path, blamed, error))
            continue;
        *blamed = *blamed ? *blamed : link->rule;
        return false;
    }
    return true;
}

const GPtrArray *after_graph_links(AfterGraph *graph, const char *path, const Rule **blamed,
                                   GError **error) {
    *blamed = NULL;
    GPtrArray *known = g_hash_table_lookup(graph->links, path);
    if (known || !check_chain(graph->chain, path, error))
        return known;
    g_autoptr(GPtrArray) links = g_ptr_array_new_with_free_func(g_free);
    const char *typed = g_hash_table_lookup(graph->typed, path);
    if (typed)
        g_ptr_array_add(links, NEW(AfterLink, .path = typed));
    g_autoptr(GPtrArray) patterns = rules_for_file(graph->rules, path);
    EACH (Pattern, pattern, patterns) {
        if (!add_links(graph, path, pattern->rule, links, error)) {
            *blamed = pattern->rule;
            return NULL;
        }
    }
    g_ptr_array_add(graph->chain, (char *)path);
    bool is_sound = follow_links(graph, links, blamed, error);
    g_ptr_array_remove_index(graph->chain, graph->chain->len - 1);
    if (!is_sound)
        return NULL;
    g_hash_table_insert(graph->links, (char *)path, g_ptr_array_ref(links));
    return links;
}
