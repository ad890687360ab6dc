#include "diagnose/trial.h"

#include "base/list.h"

/* An OpTest case that lacks its neighbour passes, and it is the class's teardown that fails. */
static bool concerns(const Subject *subject, const Cell *cell) {
    return case_is_in_class(subject->name, cell->name) || g_str_equal(cell->name, subject->name);
}

bool trial_is_red(Subject *subject, const GPtrArray *neighbours) {
    if (subject->error)
        return false;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(names, (char *)subject->name);
    EACH (char, name, neighbours)
        g_hash_table_add(names, name);
    Task task = *subject->task;
    task.names = names;
    task.only = &subject->column;
    g_autoptr(GPtrArray) tasks = g_ptr_array_new();
    g_ptr_array_add(tasks, &task);
    g_autoptr(json_t) header = json_object();
    g_autoptr(Results) results = results_new(header);
    if (runner_run(subject->runner, subject->plan, tasks, &(RunOptions){.jobs = 1},
                   (Outlets){results}, &subject->error) &&
        runner_signal(subject->runner))
        fail(&subject->error, "interrupted");

    bool red = false;
    EACH (Cell, cell, results->cells) {
        const Attempt *outcome = &cell->outcome;
        if (!concerns(subject, cell))
            continue;
        red |= verdict_is_red(outcome->verdict);
        if (!verdict_is_red(outcome->verdict))
            subject->verdict = outcome->verdict;
        else if (!subject->failure)
            subject->failure = g_strdup_printf(
                "%s%s: %.*s", verdict_name(outcome->verdict),
                g_str_equal(cell->name, subject->name) ? "" : " in its class's teardown",
                (int)strcspn(outcome->message, "\n"), outcome->message);
    }
    return red;
}
