#include "plan/selection.h"

#include "base/array.h"
#include "base/glob.h"

/* A selector that is no case's exact name is a glob, a class, or a parametrised function. */
static bool loosely_selects(const char *selector, const CollectedCase *collected) {
    g_autofree char *bare = g_strndup(collected->name, strcspn(collected->name, "["));
    return glob_matches(selector, collected->name) || glob_matches(selector, bare) ||
           (*collected->group && glob_matches(selector, collected->group));
}

static void select_by(const char *selector, const GPtrArray *collection, GHashTable *picked,
                      GHashTable *used) {
    g_autofree char *literal = glob_literal(selector);
    EACH (CollectedCase, collected, collection) {
        if (g_str_equal(collected->name, literal ? literal : selector)) {
            g_hash_table_add(picked, collected);
            g_hash_table_add(used, (char *)selector);
            return;
        }
    }
    g_auto(GStrv) parts = g_strsplit(selector, "::", -1);
    g_autofree char *from_pytest_id = g_strjoinv(".", parts);
    EACH (CollectedCase, collected, collection) {
        if (loosely_selects(selector, collected) || loosely_selects(from_pytest_id, collected)) {
            g_hash_table_add(picked, collected);
            g_hash_table_add(used, (char *)selector);
        }
    }
}

static bool keyword_selects(const char *keyword, const char *path, const CollectedCase *collected) {
    const char *folder_end = strchr(keyword, '/') ? NULL : strrchr(path, '/');
    g_autofree char *id =
        g_strconcat(folder_end ? folder_end + 1 : path, "::", collected->name, NULL);
    g_autofree char *literal = glob_literal(keyword);
    if (literal)
        return strstr(id, literal);
    const char *dot = strchr(collected->name, '.');
    return glob_matches(keyword, id) || glob_matches(keyword, collected->name) ||
           (dot && glob_matches(keyword, dot + 1));
}

GPtrArray *selection_cases(const Plan *plan, const Task *task, const GPtrArray *collection,
                           GHashTable *used) {
    const TestFile *file = task->file;
    g_autoptr(GHashTable) picked = g_hash_table_new(NULL, NULL);
    EACH (char, selector, file->selectors)
        select_by(selector, collection, picked, used);
    GPtrArray *selected = g_ptr_array_new();
    EACH (CollectedCase, collected, collection) {
        char **keyword = plan->selection->keywords;
        while (keyword && *keyword && !keyword_selects(*keyword, file->path, collected))
            keyword++;
        if ((!keyword || *keyword) &&
            (!file->selectors || g_hash_table_contains(picked, collected)) &&
            (!task->names || g_hash_table_contains(task->names, collected->name)))
            g_ptr_array_add(selected, collected);
    }
    return selected;
}

static bool was_red(const Results *last, const char *file, const char *name, Column column) {
    const Cell *cell = results_find(last, file, name, column);
    /* A mismatch shows only if the columns that were compared run again. */
    return cell && (results_is_red(last, cell) || cell->differs);
}

bool selection_has_cell(const Plan *plan, const Task *task, const CollectedCase *collected,
                        Column column) {
    if ((task->only && !column_equal(*task->only, column)) ||
        (plan->modes && !array_has_string(plan->modes, column.mode)) ||
        (plan->to_static &&
         !array_has_string(plan->to_static, column.to_static ? column.to_static : "none")))
        return false;
    const Results *last = plan->selection->failed_in;
    const char *file = task->file->path;
    return !last || was_red(last, file, collected->name, column) ||
           was_red(last, file, collected->group, column) || was_red(last, file, "", column) ||
           was_red(last, file, "", (Column){column.paddle, task->mode});
}

bool selection_is_whole(const Plan *plan, const Task *task) {
    return !task->names && !task->file->selectors && !plan->selection->keywords &&
           !plan->selection->failed_in && !plan->to_static;
}
