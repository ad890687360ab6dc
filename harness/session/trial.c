#include "session/trial.h"

#include "base/array.h"
#include "plan/steps.h"

void trial_add(Trial *trial, const char *file, const char *name, Column column) {
    if (!trial->places)
        trial->places = g_array_new(FALSE, FALSE, sizeof(CellPlace));
    g_array_append_vals(trial->places, &(CellPlace){file, (char *)name, column}, 1);
}

static void task_free(void *task) {
    g_clear_pointer(&((Task *)task)->names, g_hash_table_unref);
    g_free(task);
}

static Task *task_new(const Session *session, const CellPlace *place, json_t *experiment) {
    const Plan *plan = session->plan;
    Task task = {.file = plan_file(plan, place->file),
                 .names = g_hash_table_new(g_str_hash, g_str_equal),
                 .only = &place->column,
                 .experiment = experiment};
    EACH (Interpreter, python, plan->interpreters)
        if (python->label == place->column.paddle)
            task.python = python;
    task.mode = plan_process_mode(plan, task.file, place->column);
    /* It shares no imports, so that it is independent of the run. */
    EACH (Task, first, session->tasks)
        if (!experiment && first->file == task.file && first->python == task.python)
            task.skips_paddle = first->skips_paddle;
    return g_memdup2(&task, sizeof task);
}

static void add_place(GPtrArray *tasks, const Session *session, const CellPlace *place,
                      json_t *experiment) {
    Task *own = NULL;
    EACH (Task, task, tasks)
        if (task->file->path == place->file && column_equal(*task->only, place->column))
            own = task;
    if (!own)
        g_ptr_array_add(tasks, own = task_new(session, place, experiment));
    g_hash_table_add(own->names, place->name);
}

Results *trial_run(Session *session, Trial *trial) {
    g_autoptr(GArray) places = g_steal_pointer(&trial->places);
    g_autoptr(GPtrArray) tasks = g_ptr_array_new_with_free_func(task_free);
    for (guint i = 0; places && i < places->len; i++)
        add_place(tasks, session, &g_array_index(places, CellPlace, i), trial->experiment);
    if (trial->beside)
        add_place(tasks, session, &trial->beside->place, NULL);
    EACH (Task, task, tasks) {
        task->is_followed = trial->follows;
        task->lacks_files = trial->lacks_files;
        task->skips_replay = trial->experiment || trial->follows || trial->joins_run;
    }
    steps_add_needed(session->plan, tasks, session->sinks.passed_steps);
    Results *results = results_new(NULL);
    Observer ticks = session->sinks.observer ? *session->sinks.observer : (Observer){0};
    ticks.attempt = NULL;
    ResultSinks apart = {.results = results,
                         .observer = ticks.tick ? &ticks : NULL,
                         .matches = session->sinks.matches,
                         .passed_steps = session->sinks.passed_steps};
    if (session_is_sound(session))
        runner_run(session->runner, session->plan, tasks,
                   &(RunOptions){.jobs = session->options.jobs},
                   trial->joins_run ? session->sinks : apart, &session->error);
    return results;
}
