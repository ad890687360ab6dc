#include "plan/test_files.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "plan/pytest_config.h"

static const struct {
    const char *name;
    Action action;
} kinds[] = {
    [CASES_PYTHON] = {"python", ACTION_COUNT},     [CASES_CMOCKA] = {"cmocka", ACTION_COUNT},
    [CASES_SCRIPT] = {"script", ACTION_SCRIPT},    [CASES_NOTEBOOK] = {"notebook", ACTION_NOTEBOOK},
    [CASES_COMMAND] = {"command", ACTION_COMMAND}, [CASES_MODEL] = {"model", ACTION_COUNT},
};

char *model_job_path(const char *name) {
    return g_strdup_printf("%.*s.model.json", (int)(strlen(name) - strlen(".py")), name);
}

char *test_file_source(const TestFile *file) {
    g_autofree char *path = place_absolute(file->path);
    return file->kind == CASES_MODEL ? model_job_path(path) : g_steal_pointer(&path);
}

bool case_kind_is_step(CaseKind kind) {
    return kinds[kind].action != ACTION_COUNT;
}

const char *case_kind_name(CaseKind kind) {
    return kinds[kind].name;
}

Action case_kind_action(CaseKind kind) {
    return kinds[kind].action;
}

static void test_file_free(void *pointer) {
    TestFile *file = pointer;
    g_free(file->program);
    g_clear_pointer(&file->selectors, g_ptr_array_unref);
    g_clear_pointer(&file->patterns, g_ptr_array_unref);
    g_clear_pointer(&file->collected_by, g_ptr_array_unref);
    g_clear_pointer(&file->after, g_ptr_array_unref);
    g_free(file);
}

TestFiles *test_files_new(void) {
    TestFiles *found = g_new(TestFiles, 1);
    *found = (TestFiles){g_ptr_array_new_with_free_func(test_file_free), table_by_string(NULL),
                         g_hash_table_new(NULL, NULL), table_by_string(NULL)};
    return found;
}

void test_files_free(TestFiles *found) {
    g_ptr_array_unref(found->files);
    g_hash_table_unref(found->by_identity);
    g_hash_table_unref(found->left_out);
    g_hash_table_unref(found->unsearched);
    g_free(found);
}

TestFile *test_files_add(TestFiles *found, CaseKind kind, const char *absolute, const char *program,
                         const char *selector, GError **error) {
    if (!g_utf8_validate(absolute, -1, NULL)) {
        fail(error, "the path %s is not UTF-8; rename it", absolute);
        return NULL;
    }
    g_autofree char *path = path_relative(absolute, place_root());
    TestFile *file = g_hash_table_lookup(found->by_identity, program ? program : absolute);
    if (!file) {
        file = g_new0(TestFile, 1);
        file->program = g_strdup(program);
        file->kind = kind;
        file->selectors = selector ? array_of_strings() : NULL;
        g_ptr_array_add(found->files, file);
        g_hash_table_insert(found->by_identity, g_strdup(program ? program : absolute), file);
    }
    if (!file->path || g_str_has_suffix(path, ".c"))
        file->path = g_intern_string(path);
    if (!selector)
        g_clear_pointer(&file->selectors, g_ptr_array_unref);
    else if (file->selectors)
        g_ptr_array_add(file->selectors, g_strdup(selector));
    return file;
}

void test_files_leave_out(TestFiles *found, const char *absolute, const char *reason) {
    g_autofree char *path = path_relative(absolute, place_root());
    g_hash_table_insert(found->left_out, (char *)g_intern_string(path), (char *)reason);
}

static gboolean is_known_to_rules(void *path, void *reason, void *rules) {
    g_autoptr(GPtrArray) patterns = rules_for_file(rules, path);
    EACH (Pattern, pattern, patterns) {
        const Rule *rule = pattern->rule;
        if ((rule->action == ACTION_DISABLE || rule->action == ACTION_EXTERNAL) &&
            !pattern->case_glob && !rule->conditions->len)
            return TRUE;
    }
    return FALSE;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp((*(TestFile *const *)a)->path, (*(TestFile *const *)b)->path);
}

/* `known` has the answers by folder. */
static bool is_configured(const TestFile *file, GHashTable *known) {
    g_autofree char *absolute = place_absolute(file->path);
    g_autofree char *folder = g_path_get_dirname(absolute);
    if (!g_hash_table_contains(known, folder))
        g_hash_table_insert(known, g_strdup(folder), GINT_TO_POINTER(pytest_is_configured(folder)));
    return g_hash_table_lookup(known, folder);
}

void test_files_finish(TestFiles *found, const Rules *rules) {
    g_autoptr(GHashTable) configured = table_by_string(NULL);
    for (guint i = found->files->len; i-- > 0;) {
        TestFile *file = found->files->pdata[i];
        if (file->collected_by && !file->collected_by->len) {
            g_hash_table_insert(found->left_out, (char *)file->path, "pytest does not collect it");
            g_ptr_array_remove_index_fast(found->files, i);
            continue;
        }
        g_hash_table_remove(found->left_out, file->path);
        file->patterns = rules_for_file(rules, file->path);
        file->pytest_configured = file->kind == CASES_PYTHON && is_configured(file, configured);
    }
    g_hash_table_remove_all(found->by_identity);
    g_hash_table_foreach_remove(found->left_out, is_known_to_rules, (Rules *)rules);
    g_ptr_array_sort(found->files, compare_paths);
}
