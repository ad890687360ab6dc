#include "plan/servers.h"

#include "base/array.h"
#include "base/files.h"
#include "plan/resolve_cases.h"
#include "plan/spec_request.h"

enum { MAX_SOURCE_BYTES = 16 << 20 };

/* These rules act on a process before the file's own imports, or keep it from forking. */
static bool has_a_choice(const ProcessSpec *spec) {
    const Rule *start = policy_rule(&spec->policy, ACTION_START);
    CaseKind kind = spec->task.file->kind;
    return (kind == CASES_PYTHON || kind == CASES_SCRIPT) && !spec->preload->len &&
           !spec->resource_rule && !spec->uses_cuda && !resolve_file_disable(spec) &&
           !(start && g_str_equal(start->arguments->pdata[0], "fresh"));
}

bool task_names_paddle(const Task *task) {
    g_autofree char *path = task->python ? test_file_source(task->file) : NULL;
    g_autofree char *text = path ? file_read(path, MAX_SOURCE_BYTES, NULL, NULL) : NULL;
    return text && strstr(text, "paddle");
}

static void choose_for(const Plan *plan, const GPtrArray *tasks, const Interpreter *python,
                       bool shares_imports) {
    g_autoptr(json_t) requests = json_array();
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    bool all_name_paddle = true;
    EACH (Task, task, tasks) {
        if (task->python != python)
            continue;
        g_autoptr(ProcessSpec) spec = process_spec_new(plan, task, NULL, NULL);
        if (!has_a_choice(spec))
            continue;
        g_ptr_array_add(open, task);
        if (g_hash_table_contains(places, task->file))
            continue;
        g_hash_table_insert(places, (void *)task->file,
                            GSIZE_TO_POINTER(json_array_size(requests)));
        json_t *request = spec_request_new(spec, "");
        EACH (char, variable, spec->early)
            json_array_append_new(json_object_get(request, "variables"), json_text(variable));
        json_array_append_new(requests, request);
        all_name_paddle = all_name_paddle && task_names_paddle(task);
    }
    if (all_name_paddle && (!shares_imports || json_array_size(requests) < 2))
        return;
    g_autoptr(json_t) choices =
        interpreter_ask(python->program, "servers", json_incref(requests), NULL, NULL);
    EACH (Task, task, open) {
        const json_t *choice =
            json_array_get(choices, GPOINTER_TO_SIZE(g_hash_table_lookup(places, task->file)));
        /* Its imports may read what an earlier step writes, which the tracer may not see. */
        bool may_share = shares_imports && !task->file->after;
        g_auto(GStrv) shared = may_share ? json_get_vector(choice, "shared") : NULL;
        task->skips_paddle = json_is_false(json_object_get(choice, "needs_paddle"));
        EACH_TEXT (level, shared)
            task->shared = texts_append(task->shared, *level);
    }
}

void servers_choose(const Plan *plan, const GPtrArray *tasks, bool shares_imports) {
    /* Coverage must see a module's import happen in each file. */
    if (g_getenv(COVERAGE_VARIABLE))
        return;
    EACH (Interpreter, python, plan->interpreters)
        choose_for(plan, tasks, python, shares_imports);
}
