/* A rule file: parsed, asked about, checked, fixed and parsed again. */
#include "base/array.h"
#include "rules/ctest_export.h"
#include "rules/explain_test.h"
#include "rules/lint/lint.h"

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size) {
    g_autofree char *text = g_strndup((const char *)data, MIN(size, 1024));
    /* Lists have their own fuzzer, and no input may make this one read a file. */
    g_autofree char *own = g_strdelimit(g_strdup(text), "@", 'a');
    g_autoptr(Rules) rules = rules_new();
    g_autoptr(GError) error = NULL;
    if (!rules_add_text(rules, own, "a.rules", &error) || !rules_check_modes(rules, &error)) {
        g_assert_true(g_str_has_prefix(error->message, "a.rules:"));
        return 0;
    }
    g_autoptr(TestIndex) tests = test_index_new();
    test_index_add(tests, "t/test_a.c");
    test_index_add(tests, "u/test_b.c");
    ExplainFilter filter = {(const char *[]){"linux", NULL}, (const char *[]){"pir", NULL},
                            (const char *[]){"3.3.1", NULL}};
    g_free(explain_test(rules, "t/test_a.py", "A.test_x", &filter));
    g_autoptr(GPtrArray) notes = array_of_strings();
    g_autofree char *pattern =
        export_ctest(rules, tests, &(ConditionContext){.platform = "windows"}, notes, NULL);
    g_assert_true(g_str_has_prefix(pattern, "^") && g_str_has_suffix(pattern, "$"));

    g_autoptr(GPtrArray) warnings = lint_rules(rules, tests, "2030-01-01");
    g_autoptr(Edits) edits = edits_new(rules);
    EACH (Warning, warning, warnings)
        lint_fix(warning, edits);
    g_autoptr(GPtrArray) changes = edits_changes(edits);
    g_free(changes_diff(changes));
    g_autoptr(Rules) fixed = changes_load(rules, changes, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(fixed->rules->len, <=, rules->rules->len);
    return 0;
}
