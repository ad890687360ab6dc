#include "session/trial.h"

#include "base/array.h"

/* An OpTest case that lacks its neighbour passes, and it is the class's teardown that fails. */
static bool concerns(const RerunTarget *target, const Cell *cell) {
    return case_is_in_class(target->name, cell->name) || g_str_equal(cell->name, target->name);
}

Task rerun_task_of(const Plan *plan, const Cell *cell) {
    Task task = {.mode = cell->column.mode, .only = &cell->column};
    EACH (TestFile, file, plan->files)
        task.file = file->path == cell->file ? file : task.file;
    EACH (Interpreter, python, plan->interpreters)
        task.python = python->label == cell->column.paddle ? python : task.python;
    return task;
}

Results *rerun_results(RerunTarget *target, const GPtrArray *neighbours) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(names, (char *)target->name);
    EACH (char, name, neighbours)
        g_hash_table_add(names, name);
    Task task = *target->task;
    task.names = names;
    task.only = &target->column;
    g_autoptr(GPtrArray) tasks = g_ptr_array_new();
    g_ptr_array_add(tasks, &task);
    Task beside = target->beside ? *target->beside : task;
    beside.names = names;
    if (target->beside)
        g_ptr_array_add(tasks, &beside);
    g_autoptr(json_t) header = json_object();
    Results *results = results_new(header);
    if (!target->error &&
        runner_run(target->runner, target->plan, tasks, &(RunOptions){.jobs = (int)tasks->len},
                   (ResultSinks){results}, &target->error) &&
        runner_signal(target->runner))
        fail(&target->error, "interrupted");
    return results;
}

bool rerun_is_red(RerunTarget *target, const GPtrArray *neighbours) {
    g_autoptr(Results) results = rerun_results(target, neighbours);
    bool red = false;
    EACH (Cell, cell, results->cells) {
        const Attempt *outcome = &cell->outcome;
        if (!concerns(target, cell))
            continue;
        Verdict verdict = target->ignores_xfail ? attempt_observed(outcome) : outcome->verdict;
        red |= verdict_is_red(verdict);
        if (!verdict_is_red(verdict))
            target->verdict = verdict;
        else if (!target->failure)
            target->failure = g_strdup_printf(
                "%s%s: %.*s", verdict_name(verdict),
                g_str_equal(cell->name, target->name) ? "" : " in its class's teardown",
                (int)strcspn(outcome->message, "\n"), outcome->message);
    }
    return red;
}
