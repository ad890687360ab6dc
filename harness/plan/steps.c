#include "plan/steps.h"

#include "base/array.h"
#include "base/text.h"
#include "plan/selection.h"
#include "rules/after.h"

static TestIndex *index_for_rules(const Plan *plan) {
    if (!rules_have(plan->rules, ACTION_AFTER))
        return NULL;
    TestIndex *tests = test_index_scan(plan->rules);
    EACH_PAIR (step, plan->settings.steps)
        if (!array_has_string(tests->all, step[0]))
            test_index_add(tests, step[0]);
    return tests;
}

static bool link_file(const Plan *plan, Discovery *discovery, AfterGraph *graph, TestFile *file,
                      GError **error) {
    const Rule *blamed;
    const GPtrArray *links = after_graph_links(graph, file->path, &blamed, error);
    if (!links)
        return blamed && fail_prefix(error, "%s: ", location_name(blamed->where));
    EACH (AfterLink, link, links) {
        TestFile *earlier =
            discover_predecessor(discovery, &plan->settings, plan->rules, link->path, error);
        if (!earlier)
            return link->rule && fail_prefix(error, "%s: ", location_name(link->rule->where));
        if (earlier == file) /* as a cmocka program and its source */
            continue;
        g_clear_pointer(&earlier->collected_by, g_ptr_array_unref);
        file->after = file->after ? file->after : g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(file->after, NEW(Predecessor, earlier, link->rule));
    }
    return true;
}

bool steps_link(const Plan *plan, Discovery *discovery, GError **error) {
    char **steps = plan->settings.steps;
    g_autoptr(TestIndex) tests = index_for_rules(plan);
    if (!tests && !steps)
        return true;
    g_autoptr(AfterGraph) graph = after_graph_new(plan->rules, tests);
    EACH_PAIR (step, steps)
        if (step != steps)
            after_graph_add(graph, step[0], step[-2]);
    EACH (TestFile, file, discovery->found->files) /* which grow meanwhile */
        if (!link_file(plan, discovery, graph, file, error))
            return false;
    return true;
}

GPtrArray *steps_before(const Plan *plan, const Task *task) {
    ConditionContext context =
        plan_condition_context(plan, task->python, (Column){.mode = task->mode});
    GPtrArray *files = g_ptr_array_new();
    EACH (Predecessor, earlier, task->file->after)
        if (!earlier->rule || conditions_hold(earlier->rule->conditions, &context))
            g_ptr_array_add(files, (TestFile *)earlier->file);
    return files;
}

bool steps_is_awaited(const Plan *plan, const char *path) {
    EACH (TestFile, file, plan->files)
        EACH (Predecessor, earlier, file->after)
            if (earlier->file->path == path)
                return true;
    return false;
}

const char *steps_key(const TestFile *file, const Task *task) {
    return text_interned("%s\n%s\n%s", file->path, task->python ? task->python->label : "",
                         task->mode);
}

/* A cmocka program has no Paddle, and goes with any. */
static bool is_beside(const Task *task, const TestFile *file, const Task *later) {
    return task->file == file && task->mode == later->mode &&
           (task->python == later->python || !task->python || !later->python);
}

static void add_tasks(const Plan *plan, GPtrArray *tasks, const TestFile *file, const Task *later) {
    EACH (Task, task, tasks)
        if (is_beside(task, file, later))
            return;
    if (file->program)
        g_ptr_array_add(tasks, NEW(Task, .file = file, .mode = later->mode));
    EACH (Interpreter, python, plan->interpreters)
        if (!file->program && (!later->python || later->python == python))
            g_ptr_array_add(tasks, NEW(Task, .file = file, .python = python, .mode = later->mode));
}

/* `seen` has the keys that need nothing more. */
static void need_earlier(const Plan *plan, GPtrArray *tasks, const Task *later, GHashTable *seen,
                         bool adds) {
    g_autoptr(GPtrArray) files = steps_before(plan, later);
    EACH (TestFile, file, files) {
        if (!g_hash_table_add(seen, (char *)steps_key(file, later)))
            continue;
        if (adds)
            add_tasks(plan, tasks, file, later);
        EACH (Task, task, tasks) {
            if (!is_beside(task, file, later))
                continue;
            /* What it writes must stay in the column, so it is no rerun. */
            g_clear_pointer(&task->names, g_hash_table_unref);
            task->only = NULL;
            task->is_needed = true;
            need_earlier(plan, tasks, task, seen, adds);
        }
    }
}

void steps_mark_needed(const Plan *plan, GPtrArray *tasks) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (Task, task, tasks)
        if (task->file->after && selection_may_pick(plan, task))
            need_earlier(plan, tasks, task, seen, false);
}

void steps_add_needed(const Plan *plan, GPtrArray *tasks, GHashTable *passed) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GList) keys = g_hash_table_get_keys(passed);
    for (GList *link = keys; link; link = link->next)
        g_hash_table_add(seen, link->data);
    EACH (Task, task, tasks)
        need_earlier(plan, tasks, task, seen, true);
}

static const TestFile *group_of(GHashTable *groups, const TestFile *file) {
    for (const TestFile *next; (next = g_hash_table_lookup(groups, file)) && next != file;)
        file = next;
    return file;
}

GHashTable *steps_groups(const GPtrArray *files) {
    GHashTable *groups = g_hash_table_new(NULL, NULL);
    EACH (TestFile, file, files)
        EACH (Predecessor, earlier, file->after)
            g_hash_table_insert(groups, (TestFile *)group_of(groups, file),
                                (TestFile *)group_of(groups, earlier->file));
    EACH (TestFile, file, files)
        g_hash_table_insert(groups, file, (TestFile *)group_of(groups, file));
    return groups;
}
