#include "rules/ctest_export.h"

#include "base/array.h"
#include "base/files.h"
#include "base/glob.h"

/* CMake compiles a pattern into at most 64 KiB, and past that silently excludes nothing. */
enum { MAX_COMPILED = 65000, COST_OF_NAME = 13, COST_OF_SYMBOL = 10 };

typedef struct {
    GPtrArray *names; /* anchored expressions */
    GHashTable *seen;
    size_t compiled;
} Exclusion;

static void exclude(Exclusion *exclusion, const char *glob) {
    g_autoptr(GString) name = g_string_new("^");
    size_t cost = COST_OF_NAME + strlen(glob);
    for (const char *at = glob; *at; at++) {
        bool wild = *at == '*' || *at == '?';
        at += *at == '\\' && at[1];
        bool special = strchr("^$.[]()|?+*\\", *at);
        cost += special ? COST_OF_SYMBOL : 0;
        if (wild)
            g_string_append(name, *at == '*' ? ".*" : ".");
        else
            g_string_append_printf(name, "%s%c", special ? "\\" : "", *at);
    }
    g_string_append_c(name, '$');
    if (!g_hash_table_add(exclusion->seen, g_strdup(name->str)))
        return;
    g_ptr_array_add(exclusion->names, g_strdup(name->str));
    exclusion->compiled += cost;
}

/* ctest knows a test by its stem alone. */
static void exclude_files(Exclusion *exclusion, const TestIndex *tests, const Pattern *pattern,
                          GPtrArray *notes) {
    g_autoptr(GPtrArray) files = test_index_find(tests, pattern->file_glob);
    g_autoptr(GHashTable) stems = table_by_string(NULL);
    EACH (char, path, files) {
        char *stem = path_stem(path);
        g_autofree char *glob = glob_escape(stem);
        exclude(exclusion, glob);
        g_hash_table_add(stems, stem);
    }
    EACH (char, path, tests->tests) {
        g_autofree char *stem = path_stem(path);
        if (g_hash_table_contains(stems, stem) && !pattern_matches_file(pattern, path, stem))
            g_ptr_array_add(notes, g_strdup_printf("%s: warning: ctest goes by name, so this also "
                                                   "excludes %s",
                                                   location_name(pattern->where), path));
    }
}

static bool holds_as_far_as_known(const Rule *rule, const ConditionContext *context,
                                  const char **open) {
    const char *values[] = {[KEY_MODE] = context->mode,
                            [KEY_TO_STATIC] = context->to_static,
                            [KEY_PLATFORM] = context->platform,
                            [KEY_PADDLE] = context->version};
    EACH (Condition, condition, rule->conditions) {
        if (!values[condition->key])
            *open = CONDITION_KEYS[condition->key];
        else if (!condition_holds(condition, context))
            return false;
    }
    return true;
}

char *export_ctest(const Rules *rules, const TestIndex *tests, const ConditionContext *context,
                   GPtrArray *notes, GError **error) {
    g_autoptr(GPtrArray) names = array_of_strings();
    g_autoptr(GHashTable) seen = table_by_string(NULL);
    Exclusion exclusion = {names, seen};
    const Rule *noted = NULL;
    EACH (Pattern, pattern, rules->patterns) {
        const Rule *rule = pattern->rule;
        const char *open = NULL;
        if (rule->action != ACTION_DISABLE || !holds_as_far_as_known(rule, context, &open) ||
            rule == noted || !*pattern->file_glob)
            continue;
        if (open) {
            noted = rule;
            g_ptr_array_add(notes, g_strdup_printf("%s: warning: left out, since it depends on %s",
                                                   location_name(rule->where), open));
        } else if (pattern->case_glob && !g_str_equal(pattern->case_glob, "*")) {
            g_ptr_array_add(notes, g_strdup_printf("%s: warning: left out, since ctest cannot "
                                                   "exclude part of a file",
                                                   location_name(pattern->where)));
        } else if (strchr(pattern->file_glob, '/') || g_str_has_suffix(pattern->file_glob, ".py") ||
                   g_str_has_suffix(pattern->file_glob, ".c")) {
            exclude_files(&exclusion, tests, pattern, notes);
        } else {
            exclude(&exclusion, pattern->file_glob);
        }
    }
    if (exclusion.compiled > MAX_COMPILED)
        return fail_null(
            error,
            "%u names make a pattern too long for ctest, which would then exclude nothing; "
            "disable them with wild cards in their stems",
            names->len);
    /* No test has an empty name, and unlike an empty text this is safe to join with '|'. */
    return names->len ? array_join(names, "|") : g_strdup("^$");
}
