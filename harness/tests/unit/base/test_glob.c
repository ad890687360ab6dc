#include "base/array.h"
#include "base/glob.h"
#include "base/glob_index.h"
#include "tests/unit/testing.h"

static void only_star_and_question_mark_are_wild(void **state) {
    assert_true(glob_matches("test/*_op.py", "test/a/b_op.py"));
    assert_true(glob_matches("t?st", "tést"));
    assert_true(glob_matches("a[1]", "a[1]"));
    assert_true(glob_matches("a\\*", "a*"));
    assert_false(glob_matches("a\\*", "ab"));
    assert_false(glob_matches("test_a", "test_ab"));
    assert_false(glob_matches("", "a"));
    assert_null(glob_literal("a?"));
}

static void agrees_with_a_regular_expression(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    static const char *const pieces[][2] = {{"*", ".*"}, {"?", "."},     {"a", "a"},
                                            {"é", "é"},  {"\\*", "\\*"}, {"\\\\", "\\\\"}};
    for (int round = 0; round < 5000; round++) {
        g_autoptr(GString) glob = g_string_new(NULL);
        g_autoptr(GString) regex = g_string_new("^");
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = g_rand_int_range(random, 0, 6); i > 0; i--) {
            int piece = g_rand_int_range(random, 0, G_N_ELEMENTS(pieces));
            g_string_append(glob, pieces[piece][0]);
            g_string_append(regex, pieces[piece][1]);
        }
        for (int i = g_rand_int_range(random, 0, 6); i > 0; i--)
            g_string_append(text, PICK(random, "a", "a", "é", "è", "*", "\\", "/"));
        assert_int_equal(glob_matches(glob->str, text->str),
                         g_regex_match_simple(g_string_append_c(regex, '$')->str, text->str, 0, 0));
        g_autofree char *escaped = glob_escape(text->str);
        g_autofree char *literal = glob_literal(escaped);
        assert_string_equal(literal, text->str);
        assert_true(glob_matches(escaped, text->str));
    }
}

static void the_index_finds_what_trying_each_glob_finds(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    g_autoptr(GPtrArray) globs = array_of_strings();
    g_autoptr(GlobIndex) index = glob_index_new();
    for (int round = 0; round < 600; round++) {
        GString *glob = g_string_new(NULL);
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = g_rand_int_range(random, 0, 6); i > 0; i--)
            g_string_append(glob, PICK(random, "*", "?", "a", "b", "é", "\\*"));
        for (int i = g_rand_int_range(random, 0, 6); i > 0; i--)
            g_string_append(text, PICK(random, "a", "a", "b", "é", "*"));
        glob_index_add(index, glob->str, glob->str);
        g_ptr_array_add(globs, g_string_free(glob, FALSE));
        g_autoptr(GPtrArray) found = glob_index_find(index, text->str);
        guint count = 0;
        EACH (char, each, globs)
            if (glob_matches(each, text->str))
                assert_ptr_equal(array_at(found, count++), each);
        assert_int_equal(found->len, count);
    }
}

static void counts_the_letters_that_a_glob_and_a_format_share(void **state) {
    static const struct {
        const char *glob;
        int letters;
    } rows[] = {
        {"*", 0},         {"the * of *", 5}, {"*size*", 4},       {"the size of x is 3", 11},
        {"*e s?z*", 3},   {"*Error*", 0},    {"*other size*", 0}, {"*a is b*", 2},
        {"*\\* is *", 2}, {"size*", -1},     {"the size of", -1}, {"", -1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        assert_int_equal(MAX(glob_letters_in_format(rows[i].glob, "the size of %s is %s"), -1),
                         rows[i].letters);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_star_and_question_mark_are_wild),
        cmocka_unit_test(agrees_with_a_regular_expression),
        cmocka_unit_test(counts_the_letters_that_a_glob_and_a_format_share),
        cmocka_unit_test(the_index_finds_what_trying_each_glob_finds),
    };
    return cmocka_run_group_tests_name("glob", tests, NULL, NULL);
}
