#include "plan/selection.h"

#include "base/array.h"
#include "base/glob.h"
#include "plan/expression.h"

/* A selector that is no case's exact name is a glob, a class, or a parametrised function. It may
 * be written with "::" between the class and the method, as for pytest. */
static bool loosely_selects(const char *selector, const CollectedCase *collected) {
    g_autofree char *bare = g_strndup(collected->name, strcspn(collected->name, "["));
    if (glob_matches(selector, collected->name) || glob_matches(selector, bare) ||
        (*collected->group && glob_matches(selector, collected->group)))
        return true;
    if (!strstr(selector, "::"))
        return false;
    g_auto(GStrv) parts = g_strsplit(selector, "::", -1);
    g_autofree char *dotted = g_strjoinv(".", parts);
    return loosely_selects(dotted, collected);
}

static void select_by(const char *selector, const GPtrArray *collection, GHashTable *picked,
                      Matches *matches) {
    g_autofree char *literal = glob_literal(selector);
    EACH (CollectedCase, collected, collection) {
        if (g_str_equal(collected->name, literal ? literal : selector)) {
            g_hash_table_add(picked, collected);
            matches_add(matches, selector);
            return;
        }
    }
    EACH (CollectedCase, collected, collection) {
        if (loosely_selects(selector, collected)) {
            g_hash_table_add(picked, collected);
            matches_add(matches, selector);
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

typedef struct {
    const char *path;
    const CollectedCase *collected;
} KeywordSubject;

/* As for pytest, a word of an expression ignores letter case, and also matches marks. */
static bool word_selects(const char *word, const void *data) {
    const KeywordSubject *subject = data;
    g_autofree char *id = g_strconcat(subject->path, "::", subject->collected->name, NULL);
    bool selects = strcasestr(id, word) || keyword_selects(word, subject->path, subject->collected);
    size_t index;
    json_t *name;
    json_array_foreach (subject->collected->keywords, index, name)
        selects |= json_is_string(name) && strcasestr(json_string_value(name), word);
    return selects;
}

/* pytest has applied -m to its own cases. The others have no marks. */
static bool marks_select(const Plan *plan, const CollectedCase *collected) {
    const char *marks = plan->settings.marks;
    if (collected->keywords || !marks || !*marks)
        return !collected->deselected;
    return expression_evaluate(marks, NULL, NULL).value;
}

/* `matches` may be NULL. */
static bool keywords_select(const Plan *plan, const char *path, const CollectedCase *collected,
                            Matches *matches) {
    bool any = !plan->settings.keywords;
    EACH_TEXT (keyword, plan->settings.keywords) {
        ExpressionResult read =
            expression_evaluate(*keyword, word_selects, &(KeywordSubject){path, collected});
        bool selects = read.valid && read.has_operator ? read.value
                                                       : keyword_selects(*keyword, path, collected);
        if (selects && matches)
            matches_add(matches, *keyword);
        any |= selects;
    }
    return any;
}

GPtrArray *selection_cases(const Plan *plan, const Task *task, const GPtrArray *collection,
                           Matches *matches) {
    const TestFile *file = task->file;
    g_autoptr(GHashTable) picked = g_hash_table_new(NULL, NULL);
    EACH (char, selector, file->selectors)
        select_by(selector, collection, picked, matches);
    GPtrArray *selected = g_ptr_array_new();
    EACH (CollectedCase, collected, collection)
        if (((!file->selectors || g_hash_table_contains(picked, collected)) &&
             keywords_select(plan, file->path, collected, matches) &&
             marks_select(plan, collected) &&
             (!task->names || g_hash_table_contains(task->names, collected->name))) ||
            task->is_needed)
            g_ptr_array_add(selected, collected);
    return selected;
}

void selection_note_source(const Plan *plan, const Task *task, const GPtrArray *collection,
                           Matches *matches) {
    matches_note_cases(matches, plan, task, collection, false);
    g_ptr_array_unref(selection_cases(plan, task, collection, matches));
    /* Parameters and the numbers of repeated names are not in the source. */
    EACH (char, selector, task->file->selectors) {
        g_autofree char *bare = g_strndup(selector, strcspn(selector, "[#"));
        EACH (CollectedCase, collected, collection)
            if (loosely_selects(bare, collected))
                matches_add(matches, selector);
    }
}

static bool has_column(const Plan *plan, Column column, const char *process_mode) {
    return (!plan->modes || array_has_string(plan->modes, column.mode) ||
            array_has_string(plan->modes, process_mode)) &&
           (!plan->to_static ||
            array_has_string(plan->to_static, column.to_static ? column.to_static : "none"));
}

bool selection_has_cell(const Plan *plan, const Task *task, const CollectedCase *collected,
                        Column column) {
    const LastFailed *last = plan->failed_in;
    if (task->is_needed)
        return true;
    return (!task->only || column_equal(*task->only, column)) &&
           has_column(plan, column, task->mode) &&
           (!last || task->names ||
            last_failed_has(last, task->file->path, collected->name, collected->group, column,
                            task->mode));
}

bool selection_may_pick(const Plan *plan, const Task *task) {
    if (!case_kind_is_step(task->file->kind))
        return true;
    CollectedCase only = collection_only_case(case_kind_name(task->file->kind));
    Column column = column_make(task->python->label, task->mode, NULL);
    return task->is_needed ||
           (keywords_select(plan, task->file->path, &only, NULL) && marks_select(plan, &only) &&
            selection_has_cell(plan, task, &only, column));
}

bool selection_covers(const Plan *plan, const TestFile *file, const Cell *cell) {
    bool has_paddle = !cell->column.paddle;
    EACH (Interpreter, python, plan->interpreters)
        has_paddle |= python->label == cell->column.paddle;
    g_autofree char *group = g_strndup(cell->name, strcspn(cell->name, "."));
    CollectedCase collected = {cell->name, cell->name, 1, group};
    bool picked = !file->selectors;
    EACH (char, selector, file->selectors)
        picked |= loosely_selects(selector, &collected);
    return has_paddle && picked &&
           has_column(plan, cell->column, plan_process_mode(plan, file, cell->column)) &&
           keywords_select(plan, file->path, &collected, NULL);
}

bool selection_is_whole(const Plan *plan, const Task *task) {
    return !task->names && !task->file->selectors && !plan->settings.keywords && !plan->failed_in &&
           !plan->to_static && !plan->settings.marks;
}
