#include "reuse/watch/impact.h"

#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "reuse/trace.h"

struct Impact {
    Monitor *monitor;
    GHashTable *inputs;  /* interned paths */
    GHashTable *listed;  /* those of them that are folders whose names matter */
    GHashTable *written; /* by a case, so that it does not set itself off for ever */
};

Impact *impact_new(Monitor *monitor) {
    Impact *impact = g_new(Impact, 1);
    *impact = (Impact){.monitor = monitor,
                       .inputs = g_hash_table_new(NULL, NULL),
                       .listed = g_hash_table_new(NULL, NULL),
                       .written = g_hash_table_new(NULL, NULL)};
    return impact;
}

void impact_free(Impact *impact) {
    g_hash_table_unref(impact->inputs);
    g_hash_table_unref(impact->listed);
    g_hash_table_unref(impact->written);
    g_free(impact);
}

static bool watch_file(Impact *impact, const char *path, gint64 since, GError **error) {
    g_hash_table_add(impact->inputs, (char *)g_intern_string(path));
    return monitor_add_file(impact->monitor, path, since, error);
}

static bool watch_trace(Impact *impact, const Trace *trace, gint64 since, GError **error) {
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, trace->paths);
    for (void *path, *value; g_hash_table_iter_next(&iterator, &path, &value);) {
        PathUses uses = ((PathUse *)value)->uses;
        if (uses & USE_WRITTEN)
            g_hash_table_add(impact->written, path);
        if (uses & USE_LISTED)
            g_hash_table_add(impact->listed, path);
        if ((uses & USE_LISTED && !monitor_add_folder(impact->monitor, path, error)) ||
            (uses && !(uses & USE_WRITTEN) && !watch_file(impact, path, since, error)))
            return false;
    }
    return true;
}

bool impact_learn(Impact *impact, GHashTable *rule_files, GHashTable *traces, gint64 since,
                  GError **error) {
    g_autoptr(GHashTable) all = g_hash_table_new(NULL, NULL);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, traces);
    for (void *trace; g_hash_table_iter_next(&iterator, NULL, &trace);) {
        g_hash_table_add(all, trace);
        EACH (Trace, server, ((Trace *)trace)->inherited)
            g_hash_table_add(all, server);
    }
    g_hash_table_iter_init(&iterator, all);
    for (void *trace; g_hash_table_iter_next(&iterator, &trace, NULL);)
        if (!watch_trace(impact, trace, since, error))
            return false;
    g_hash_table_iter_init(&iterator, rule_files);
    for (void *name; g_hash_table_iter_next(&iterator, &name, NULL);) {
        g_autofree char *path = place_absolute(name);
        if (!watch_file(impact, path, since, error))
            return false;
    }
    return true;
}

static bool is_code(const char *path) {
    return g_str_has_suffix(path, ".py") || g_str_has_suffix(path, ".rules") ||
           g_str_has_suffix(path, ".c") || strstr(path, ".so") || access(path, X_OK) == 0;
}

static bool is_users_test(const Impact *impact, const char *path) {
    return strstr(path, "/test_") && path_is_within(path, place_root()) &&
           !g_hash_table_contains(impact->written, g_intern_string(path));
}

static bool held_tests(const Impact *impact, const char *folder) {
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, impact->inputs);
    for (void *path; g_hash_table_iter_next(&iterator, &path, NULL);)
        if (g_str_has_prefix(path, folder) && g_str_has_suffix(path, ".py") &&
            is_users_test(impact, path))
            return true;
    return false;
}

static bool matters(const Impact *impact, const char *path, bool while_running) {
    g_autofree char *folder = g_path_get_dirname(path);
    const char *interned = g_intern_string(path);
    bool is_input = g_hash_table_contains(impact->inputs, interned);
    if (!*path)
        return true;
    if (while_running && g_str_has_suffix(path, "/"))
        return !g_file_test(path, G_FILE_TEST_EXISTS) && held_tests(impact, path);
    if (while_running)
        return is_code(path) && !g_file_test(path, G_FILE_TEST_IS_DIR) &&
               !g_hash_table_contains(impact->written, interned) &&
               (is_input || is_users_test(impact, path));
    g_autofree char *module = g_strndup(path, strlen(folder) + strcspn(path + strlen(folder), "."));
    bool is_near = path_is_within(path, place_root()) ||
                   g_hash_table_contains(impact->inputs, g_intern_string(module));
    return is_input || g_str_has_suffix(path, "/") || (is_near && is_code(path)) ||
           g_hash_table_contains(impact->listed, g_intern_string(folder));
}

bool impact_gather(Impact *impact, bool while_running) {
    g_autoptr(GHashTable) changes = monitor_take_changes(impact->monitor);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, changes);
    for (void *path; g_hash_table_iter_next(&iterator, &path, NULL);)
        if (matters(impact, path, while_running))
            return true;
    return false;
}
