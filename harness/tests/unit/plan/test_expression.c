#include "plan/expression.h"
#include "tests/unit/testing.h"

static bool is_yes(const char *word, const void *data) {
    return g_str_equal(word, "yes");
}

/* Writes an expression and returns its value. `level` is 0 for "or", 1 for "and" and 2 for a term.
 */
static bool draw(GRand *random, GString *text, int level, int depth) {
    if (level < 2) {
        bool value = draw(random, text, level + 1, depth);
        while (g_rand_int_range(random, 0, 3) == 0) {
            g_string_append(text, level ? " and " : "\tor ");
            bool other = draw(random, text, level + 1, depth);
            value = level ? value && other : value || other;
        }
        return value;
    }
    int choice = g_rand_int_range(random, 0, depth < 4 ? 4 : 2);
    g_string_append(text, (const char *[]){"nothing", "yes", "not ", "("}[choice]);
    if (choice < 2)
        return choice;
    bool inner = draw(random, text, choice == 2 ? 2 : 0, depth + 1);
    g_string_append(text, choice == 3 ? ")" : "");
    return choice == 2 ? !inner : inner;
}

static void drawn_expressions_have_their_values(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 5000; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        bool value = draw(random, text, 0, 0);
        ExpressionResult result = expression_evaluate(text->str, is_yes, NULL);
        if (!result.valid || result.value != value)
            fail_msg("%s", text->str);
    }
}

static void other_texts_are_no_expressions(void **state) {
    g_autofree char *deep = g_strnfill(100000, '(');
    const char *texts[] = {"", "a b", "a and", "or a", "(a", "a)", "not", "()", deep};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_false(expression_evaluate(texts[i], NULL, NULL).valid);
    assert_false(expression_evaluate("(android)", NULL, NULL).has_operator);
    assert_true(expression_evaluate("not device(serial='a b')", NULL, NULL).value);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drawn_expressions_have_their_values),
        cmocka_unit_test(other_texts_are_no_expressions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
