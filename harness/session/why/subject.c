#include "session/why/subject.h"

#include "base/array.h"
#include "base/glob.h"
#include "base/text.h"
#include "plan/unmatched.h"

char *subject_find_name(const Plan *plan, const Results *listing, const char *selector,
                        GError **error) {
    g_autofree char *literal = glob_literal(selector);
    const char *name = literal ? literal : selector;
    CaseKind kind = ((TestFile *)plan->files->pdata[0])->kind;
    bool is_one_case = kind != CASES_PYTHON && kind != CASES_CMOCKA && kind != CASES_MODEL;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH (Cell, cell, listing->cells) {
        /* A file that could not be listed has only its own row, which then says why. */
        bool hides_cases = !*cell->name && (verdict_is_red(cell->outcome.verdict) ||
                                            unmatched_source_has(plan, name));
        if (!*name && *cell->name && is_one_case)
            return g_strdup(cell->name);
        if (!*name || hides_cases || g_str_equal(cell->name, name) ||
            case_is_in_class(cell->name, name))
            return g_strdup(name);
        g_ptr_array_add(names, cell->name);
    }
    const char *near = text_nearest(name, (const char *const *)array_vector(names));
    fail(error, "there is no case '%s' in these columns; %s%s%s", name,
         near ? "did you mean '" : "'irmatrix list' shows the names", near ? near : "",
         near ? "'?" : "");
    return NULL;
}

static const Task *task_of(const GPtrArray *tasks, Column column) {
    const Task *found = NULL;
    EACH (Task, task, tasks)
        if ((task->python ? task->python->label : NULL) == column.paddle &&
            (!found || task->mode == column.mode))
            found = task;
    return found;
}

bool subject_choose(const Results *listing, const GPtrArray *tasks, const char *name,
                    RerunTarget *target) {
    target->task = task_of(tasks, target->column);
    target->name = name;
    const char *first_member = NULL;
    EACH (Cell, cell, listing->cells)
        if (column_equal(cell->column, target->column) && cell->outcome.verdict == VERDICT_NOTRUN)
            g_ptr_array_add(target->others, cell->name);
    bool found = !*name || array_has_string(target->others, name);
    EACH (char, other, found ? NULL : target->others) {
        if (!found && case_is_in_class(other, name)) {
            first_member = first_member ? first_member : other;
            target->name = other;
            found = rerun_is_red(target, NULL);
        }
    }
    target->name = found ? target->name : first_member;
    guint index;
    if (target->name &&
        g_ptr_array_find_with_equal_func(target->others, target->name, g_str_equal, &index))
        g_ptr_array_remove_index(target->others, index);
    return target->name != NULL;
}

const Cell *subject_decided_cell(const Results *listing, const char *name, Column column) {
    const Cell *any = array_at(listing->cells, 0);
    const Cell *cell = any ? results_find(listing, any->file, name, column) : NULL;
    cell = cell || !any ? cell : results_find(listing, any->file, "", column);
    /* A file that cannot be imported never gets to its to-static columns. */
    if (!cell && any && column.to_static)
        cell = results_find(listing, any->file, "", (Column){column.paddle, column.mode});
    return cell && cell->outcome.verdict != VERDICT_NOTRUN ? cell : NULL;
}
