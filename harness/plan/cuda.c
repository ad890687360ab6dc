#include "plan/cuda.h"

#include "base/array.h"

bool cuda_shows_a_device(const char *visible) {
    return !visible || (*visible && *visible != '-');
}

static Rule *make_rule(int count) {
    Rule *rule = g_new(Rule, 1);
    *rule = (Rule){ACTION_RESOURCE, .arguments = array_of_strings(), .variable = CUDA_VARIABLE,
                   .count = 1};
    const char *visible = g_getenv(CUDA_VARIABLE);
    g_auto(GStrv) names = visible ? g_strsplit(visible, ",", -1) : NULL;
    for (int i = 0; i < count && (!names || names[i]); i++)
        g_ptr_array_add(rule->arguments, names ? g_strdup(names[i]) : g_strdup_printf("%d", i));
    return rule;
}

const Rule *cuda_resource_rule(int count) {
    static GHashTable *rules;
    rules = rules ? rules : g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(rules, GINT_TO_POINTER(count)))
        g_hash_table_insert(rules, GINT_TO_POINTER(count), make_rule(count));
    return g_hash_table_lookup(rules, GINT_TO_POINTER(count));
}
