#include "plan/selection.h"

#include "base/glob.h"
#include "base/list.h"

/* A selector that is no case's exact name is a glob, a class, or a parametrised function. */
static bool loosely_selects(const char *selector, const Listed *listed) {
    g_autofree char *bare = g_strndup(listed->name, strcspn(listed->name, "["));
    return glob_matches(selector, listed->name) || glob_matches(selector, bare) ||
           (*listed->group && glob_matches(selector, listed->group));
}

static void select_by(const char *selector, const GPtrArray *listing, GHashTable *picked,
                      GHashTable *used) {
    g_autofree char *literal = glob_literal(selector);
    EACH (Listed, listed, listing) {
        if (g_str_equal(listed->name, literal ? literal : selector)) {
            g_hash_table_add(picked, listed);
            g_hash_table_add(used, (char *)selector);
            return;
        }
    }
    g_auto(GStrv) parts = g_strsplit(selector, "::", -1);
    g_autofree char *from_pytest_id = g_strjoinv(".", parts);
    EACH (Listed, listed, listing) {
        if (loosely_selects(selector, listed) || loosely_selects(from_pytest_id, listed)) {
            g_hash_table_add(picked, listed);
            g_hash_table_add(used, (char *)selector);
        }
    }
}

static bool keyword_selects(const char *keyword, const char *path, const Listed *listed) {
    const char *folder_end = strchr(keyword, '/') ? NULL : strrchr(path, '/');
    g_autofree char *id = g_strconcat(folder_end ? folder_end + 1 : path, "::", listed->name, NULL);
    g_autofree char *literal = glob_literal(keyword);
    if (literal)
        return strstr(id, literal);
    const char *dot = strchr(listed->name, '.');
    return glob_matches(keyword, id) || glob_matches(keyword, listed->name) ||
           (dot && glob_matches(keyword, dot + 1));
}

GPtrArray *selection_cases(const Plan *plan, const Task *task, const GPtrArray *listing,
                           GHashTable *used) {
    const TestFile *file = task->file;
    g_autoptr(GHashTable) picked = g_hash_table_new(NULL, NULL);
    EACH (char, selector, file->selectors)
        select_by(selector, listing, picked, used);
    GPtrArray *selected = g_ptr_array_new();
    EACH (Listed, listed, listing) {
        char **keyword = plan->choices->keywords;
        while (keyword && *keyword && !keyword_selects(*keyword, file->path, listed))
            keyword++;
        if ((!keyword || *keyword) && (!file->selectors || g_hash_table_contains(picked, listed)) &&
            (!task->names || g_hash_table_contains(task->names, listed->name)))
            g_ptr_array_add(selected, listed);
    }
    return selected;
}

static bool was_red(const Results *last, const char *file, const char *name, Column column) {
    const Cell *cell = results_find(last, file, name, column);
    /* A mismatch shows only if the columns that were compared run again. */
    return cell && (results_is_red(last, cell) || cell->differs);
}

bool selection_has_cell(const Plan *plan, const Task *task, const Listed *listed, Column column) {
    if ((task->only && !column_equal(*task->only, column)) ||
        (plan->modes && !list_has_string(plan->modes, column.mode)) ||
        (plan->to_static &&
         !list_has_string(plan->to_static, column.to_static ? column.to_static : "none")))
        return false;
    const Results *last = plan->choices->failed_in;
    const char *file = task->file->path;
    return !last || was_red(last, file, listed->name, column) ||
           was_red(last, file, listed->group, column) || was_red(last, file, "", column) ||
           was_red(last, file, "", (Column){column.paddle, task->mode});
}

bool selection_is_whole(const Plan *plan, const Task *task) {
    return !task->names && !task->file->selectors && !plan->choices->keywords &&
           !plan->choices->failed_in && !plan->to_static;
}
