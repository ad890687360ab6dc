#include "watch/impact.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"

#include <unistd.h>

enum { HAS_RUN = 1, WAS_RED = 2, INPUTS_UNKNOWN = 4 };

struct Impact {
    Runner *runner;
    Monitor *monitor;
    GHashTable *states; /* by a test file's interned path */
    GHashTable *server_inputs;
    GHashTable *rule_files;
    GHashTable *known; /* every path that something depends on */
    GHashTable *changed;
};

Impact *impact_new(Runner *runner, Monitor *monitor) {
    Impact *impact = g_new(Impact, 1);
    *impact = (Impact){runner,
                       monitor,
                       g_hash_table_new(NULL, NULL),
                       table_by_string(NULL),
                       table_by_string(NULL),
                       table_by_string(NULL),
                       table_by_string(NULL)};
    return impact;
}

void impact_free(Impact *impact) {
    g_hash_table_unref(impact->states);
    g_hash_table_unref(impact->server_inputs);
    g_hash_table_unref(impact->rule_files);
    g_hash_table_unref(impact->known);
    g_hash_table_unref(impact->changed);
    g_free(impact);
}

static int state_of(const Impact *impact, const char *file) {
    return GPOINTER_TO_INT(g_hash_table_lookup(impact->states, file));
}

static bool watch_all(Impact *impact, GHashTable *paths, gint64 since, GError **error) {
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, paths);
    for (void *path; g_hash_table_iter_next(&iterator, &path, NULL);) {
        if (g_str_has_suffix(path, ".pyc") || g_str_has_prefix(path, "/proc/") ||
            g_str_has_prefix(path, "/dev/") || !g_hash_table_add(impact->known, g_strdup(path)))
            continue;
        if (!monitor_add_file(impact->monitor, path, since, error))
            return false;
    }
    return true;
}

static GHashTable *inputs_of(const Impact *impact, const TestFile *file) {
    GHashTable *all = runner_inputs(impact->runner);
    if (!g_hash_table_contains(all, file->path))
        g_hash_table_insert(all, (char *)file->path, table_by_string(NULL));
    GHashTable *inputs = g_hash_table_lookup(all, file->path);
    g_hash_table_add(inputs, file->program ? g_strdup(file->program) : place_absolute(file->path));
    return inputs;
}

/* For a file whose inputs are unknown: all that its path rules let it import. */
static bool watch_import_path(const Impact *impact, const TestFile *file, GError **error) {
    EACH (Pattern, pattern, file->patterns) {
        EACH (char, folder,
              pattern->rule->action == ACTION_PATH ? pattern->rule->arguments : NULL) {
            g_autofree char *absolute = place_absolute(folder);
            if (!monitor_add_tree(impact->monitor, absolute, NULL, error))
                return false;
        }
    }
    return true;
}

bool impact_learn(Impact *impact, const Plan *plan, const GPtrArray *files, const Results *results,
                  gint64 since, GError **error) {
    EACH (TestFile, file, files)
        g_hash_table_insert(impact->states, (char *)file->path, GINT_TO_POINTER(HAS_RUN));
    EACH (Cell, cell, results->cells) {
        Verdict verdict = attempt_observed(&cell->outcome);
        /* A process that died told nothing of its inputs, and a failed import may lack a new file.
         */
        bool cut_short = verdict_is_death(verdict) || verdict == VERDICT_NOTRUN ||
                         g_strcmp0(cell->outcome.exception, "ModuleNotFoundError") == 0;
        int state =
            (results_is_red(results, cell) ? WAS_RED : 0) | (cut_short ? INPUTS_UNKNOWN : 0);
        g_hash_table_insert(impact->states, (char *)cell->file,
                            GINT_TO_POINTER(state_of(impact, cell->file) | state));
    }
    EACH (char, path, plan->rules->files)
        g_hash_table_add(impact->rule_files, place_absolute(path));
    EACH (Pattern, pattern, plan->rules->patterns)
        g_hash_table_add(impact->rule_files, place_absolute(pattern->where.file));
    runner_server_inputs(impact->runner, impact->server_inputs);
    EACH (TestFile, file, files)
        if (!watch_all(impact, inputs_of(impact, file), since, error) ||
            ((state_of(impact, file->path) & INPUTS_UNKNOWN) &&
             !watch_import_path(impact, file, error)))
            return false;
    return watch_all(impact, impact->rule_files, since, error) &&
           watch_all(impact, impact->server_inputs, since, error);
}

static bool is_code(const char *path) {
    return !*path || g_str_has_suffix(path, ".py") || g_str_has_suffix(path, ".rules") ||
           g_str_has_suffix(path, ".c") || strstr(path, ".so") || access(path, X_OK) == 0;
}

bool impact_gather(Impact *impact, bool while_running) {
    g_autoptr(GHashTable) changes = monitor_take_changes(impact->monitor);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, changes);
    bool matters = false;
    for (void *path; g_hash_table_iter_next(&iterator, &path, NULL);) {
        bool is_input =
            g_hash_table_contains(while_running ? impact->rule_files : impact->known, path);
        if (is_input || is_code(path)) {
            g_hash_table_add(impact->changed, g_strdup(path));
            /* A case that writes a script beside itself must not set itself off for ever. */
            matters |= !while_running || g_hash_table_contains(impact->known, path) ||
                       strstr(path, "/test_");
        }
    }
    return matters;
}

/* Python trusts bytecode whose source has the same size and whole second, as quick edits do. */
static void remove_bytecode(const char *source) {
    g_autofree char *folder = g_path_get_dirname(source);
    g_autofree char *cache = g_build_filename(folder, "__pycache__", NULL);
    g_autofree char *stem = path_stem(source);
    g_autoptr(GPtrArray) names = folder_names(cache, NULL);
    EACH (char, name, names) {
        g_autofree char *path = g_build_filename(cache, name, NULL);
        if (g_str_has_prefix(name, stem) && name[strlen(stem)] == '.')
            unlink(path);
    }
}

GPtrArray *impact_resolve(Impact *impact, const Plan *plan) {
    g_autoptr(GList) changed = g_hash_table_get_keys(impact->changed);
    bool restart = false;
    bool everything = false;
    bool python_changed = false;
    for (GList *link = changed; link; link = link->next) {
        const char *path = link->data;
        restart |= !*path || g_hash_table_contains(impact->server_inputs, path);
        everything |= g_hash_table_contains(impact->rule_files, path) ||
                      g_str_has_suffix(path, ".rules") || g_str_has_suffix(path, "/conftest.py");
        if (g_str_has_suffix(path, ".py")) {
            python_changed = true;
            remove_bytecode(path);
        }
    }
    if (restart)
        runner_restart(impact->runner);
    GPtrArray *affected = g_ptr_array_new();
    EACH (TestFile, file, plan->files) {
        int state = state_of(impact, file->path);
        bool reruns =
            restart || everything || !state || (python_changed && (state & INPUTS_UNKNOWN));
        GHashTable *inputs = inputs_of(impact, file);
        for (GList *link = changed; link && !reruns; link = link->next)
            reruns = g_hash_table_contains(inputs, link->data);
        if (reruns)
            g_ptr_array_add(affected, file);
    }
    g_hash_table_remove_all(impact->changed);
    return affected;
}

GPtrArray *impact_red_files(const Impact *impact, const Plan *plan) {
    GPtrArray *paths = g_ptr_array_new();
    EACH (TestFile, file, plan->files)
        if (state_of(impact, file->path) & WAS_RED)
            g_ptr_array_add(paths, (char *)file->path);
    return paths;
}
