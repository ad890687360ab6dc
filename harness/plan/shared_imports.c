#include "plan/shared_imports.h"

#include "base/array.h"
#include "base/places.h"
#include "plan/process_spec.h"
#include "plan/resolve_cases.h"

enum { MIN_FILES = 3 };

/* These rules act on a process before the file's own imports, or keep it from forking. */
static bool may_share(const ProcessSpec *spec) {
    const Rule *start = policy_rule(&spec->policy, ACTION_START);
    CaseKind kind = spec->task.file->kind;
    return (kind == CASES_PYTHON || kind == CASES_SCRIPT) && !spec->preload->len &&
           !spec->policy.by[ACTION_STATIC] && !spec->resource_rule && !spec->uses_cuda &&
           !resolve_file_disable(spec) &&
           !(start && g_str_equal(start->arguments->pdata[0], "fresh"));
}

static json_t *describe_file(const ProcessSpec *spec) {
    const TestFile *file = spec->task.file;
    const Rule *loader = policy_rule(&spec->policy, ACTION_LOADER);
    g_autofree char *path = place_absolute(file->path);
    return json_pack("{so so so ss sb}", "file", json_text(path), "paths", json_texts(spec->paths),
                     "cwd", json_text(spec->cwd), "loader",
                     file->kind == CASES_SCRIPT ? "script"
                     : loader                   ? loader->arguments->pdata[0]
                                                : "auto",
                     "pytest_configured",
                     file->pytest_configured || spec->plan->pytest_arguments->len);
}

static void choose_for(const Plan *plan, const GPtrArray *tasks, const Interpreter *python) {
    g_autoptr(json_t) files = json_array();
    g_autoptr(GHashTable) by_file = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) tasks_of =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    EACH (Task, task, tasks) {
        g_autoptr(ProcessSpec) spec =
            task->python == python ? process_spec_new(plan, task, NULL, NULL) : NULL;
        if (!spec || !may_share(spec))
            continue;
        if (!g_hash_table_contains(by_file, task->file)) {
            json_array_append_new(files, describe_file(spec));
            g_ptr_array_add(tasks_of, g_ptr_array_new());
            g_hash_table_insert(by_file, (void *)task->file, tasks_of->pdata[tasks_of->len - 1]);
        }
        g_ptr_array_add(g_hash_table_lookup(by_file, task->file), task);
    }
    if (tasks_of->len < MIN_FILES)
        return;
    json_t *job = json_pack("{so sO}", "root", json_text(place_root()), "files", files);
    g_autoptr(json_t) groups = interpreter_ask(python->program, "shared-imports", job, NULL, NULL);
    size_t index;
    json_t *group;
    json_array_foreach (groups, index, group) {
        json_t *settings = json_object_get(group, "shared");
        json_object_set_new(settings, "compare_values",
                            json_boolean(plan->settings.compare_values));
        g_autofree char *shared = json_dumps(settings, JSON_COMPACT);
        const json_t *places = json_object_get(group, "files");
        for (size_t i = 0; i < json_array_size(places); i++)
            EACH (Task, task, array_at(tasks_of, json_integer_value(json_array_get(places, i))))
                task->shared = g_intern_string(shared);
    }
}

void shared_imports_choose(const Plan *plan, const GPtrArray *tasks) {
    /* Coverage must see a module's import happen in each file. */
    if (g_getenv(COVERAGE_VARIABLE))
        return;
    EACH (Interpreter, python, plan->interpreters)
        choose_for(plan, tasks, python);
}
