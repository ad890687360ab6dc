#include "reuse/watch/impact.h"

#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "base/text.h"
#include "reuse/inputs/input_state.h"
#include "reuse/trace.h"

struct Impact {
    Monitor *monitor;
    GHashTable *inputs; /* interned paths */
    GHashTable *listed; /* those of them that are folders whose names matter */
    /* Of the last run. What its cases wrote must not set them off again for ever. */
    GHashTable *written;  /* the paths, and the folders that hold them with a slash at their end */
    bool lacks_a_program; /* so they may have written more */
    bool has_changed;     /* an input, before it was watched */
    GHashTable *repeated; /* the paths that changed during the run before */
    const char *out;
};

Impact *impact_new(Monitor *monitor, const char *out) {
    Impact *impact = g_new(Impact, 1);
    *impact = (Impact){.monitor = monitor,
                       .inputs = g_hash_table_new(NULL, NULL),
                       .listed = g_hash_table_new(NULL, NULL),
                       .written = g_hash_table_new(NULL, NULL),
                       .repeated = table_by_string(NULL),
                       .out = out};
    return impact;
}

void impact_free(Impact *impact) {
    g_hash_table_unref(impact->inputs);
    g_hash_table_unref(impact->listed);
    g_hash_table_unref(impact->written);
    g_hash_table_unref(impact->repeated);
    g_free(impact);
}

static bool watch_file(Impact *impact, const char *path, gint64 since, GError **error) {
    g_hash_table_add(impact->inputs, (char *)g_intern_string(path));
    return monitor_add_file(impact->monitor, path, since, error);
}

static void note_writes(Impact *impact, const Trace *trace) {
    impact->lacks_a_program |= trace->lacks_a_program;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, trace->paths);
    for (void *path, *use; g_hash_table_iter_next(&iterator, &path, &use);) {
        if (!(((PathUse *)use)->uses & USE_WRITTEN))
            continue;
        g_autofree char *folder = g_path_get_dirname(path);
        g_hash_table_add(impact->written, path);
        g_hash_table_add(impact->written, (char *)text_interned("%s/", folder));
    }
}

static bool is_runs_own(const Impact *impact, const char *path) {
    if (strstr(path, "/__pycache__") ||
        (path_is_within(path, impact->out) && !path_is_within(place_root(), impact->out)))
        return true;
    g_autofree char *above = g_canonicalize_filename(path, "/");
    for (char *slash; (slash = strrchr(above, '/')); *slash = '\0')
        if (g_hash_table_contains(impact->written, g_intern_string(above)))
            return true;
    return false;
}

/* monitor_add_file sees only a file that is there and has a new time. */
static bool changed_unseen(const Impact *impact, const Trace *trace, const char *path,
                           PathUses uses) {
    if (uses & USE_LISTED && g_hash_table_contains(impact->written, text_interned("%s/", path)))
        uses &= ~USE_LISTED;
    return trace_input_changed(trace, path, uses) && !is_runs_own(impact, path);
}

static bool watch_trace(Impact *impact, const Trace *trace, gint64 since, GError **error) {
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, trace->paths);
    for (void *path, *value; g_hash_table_iter_next(&iterator, &path, &value);) {
        PathUses uses = ((PathUse *)value)->uses & ~(USE_WRITTEN | USE_APPENDED);
        bool is_new = uses && !g_hash_table_contains(impact->inputs, path);
        if (uses & USE_LISTED)
            is_new |= g_hash_table_add(impact->listed, path);
        if ((uses & USE_LISTED && !monitor_add_folder(impact->monitor, path, error)) ||
            (uses && !watch_file(impact, path, since, error)))
            return false;
        impact->has_changed |= is_new && changed_unseen(impact, trace, path, uses);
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
        note_writes(impact, trace);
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

static bool matters(const Impact *impact, const char *path) {
    if (!*path)
        return true;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *module = path_module(path);
    bool is_near = path_is_within(path, place_root()) ||
                   g_hash_table_contains(impact->inputs, g_intern_string(module));
    return g_hash_table_contains(impact->inputs, g_intern_string(path)) ||
           g_str_has_suffix(path, "/") || (is_near && is_code(path)) ||
           g_hash_table_contains(impact->listed, g_intern_string(folder));
}

bool impact_gather(Impact *impact) {
    g_autoptr(GHashTable) changes = monitor_take_changes(impact->monitor);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, changes);
    for (void *path; g_hash_table_iter_next(&iterator, &path, NULL);)
        if (matters(impact, path))
            return true;
    return false;
}

bool impact_gather_after_run(Impact *impact) {
    GHashTable *changes = monitor_take_changes(impact->monitor);
    bool found = impact->has_changed;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, changes);
    for (void *path; !found && g_hash_table_iter_next(&iterator, &path, NULL);) {
        bool is_unseen_write = impact->lacks_a_program &&
                               g_hash_table_contains(impact->repeated, path) &&
                               !g_str_has_suffix(path, ".py");
        found = matters(impact, path) && !is_runs_own(impact, path) && !is_unseen_write;
    }
    g_hash_table_unref(impact->repeated);
    impact->repeated = changes;
    g_hash_table_remove_all(impact->written);
    impact->lacks_a_program = impact->has_changed = false;
    return found;
}
