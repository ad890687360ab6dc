#include "base/glob.h"
#include "tests/unit/testing.h"
#include "verdict/headline.h"

static void what_changes_between_runs_is_wild(void **state) {
    static const char *const rows[][2] = {
        {"AssertionError: 4 != -5.5e-3", "AssertionError: * != *"},
        {"conv2d wants float16, not [2, 3]", "conv2d wants float16, not [*]"},
        {"<A object at 0x7f3a1c> in linear_12.w_0", "<A object at *> in linear_*.w_*"},
        {"No such file: '/tmp/tmpa1b2c3d4/m.json'", "No such file: '*'"},
        {"cannot import x (/home/me/lib/pkg.py)", "cannot import x (*/pkg.py)"},
        {"x differs between 2.6.2 legacy and 3.3.1 pir: by 1", "x differs between *"},
        {"a*b? \\", "a\\*b\\? \\\\"},
        {"Add.test_a() takes no argument", "*() takes no argument"},
        {"", "*"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *pattern = headline_pattern(rows[i][0]);
        assert_string_equal(pattern, rows[i][1]);
    }
}

static void a_pattern_matches_its_own_line(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int round = 0; round < 2000; round++) {
        g_autoptr(GString) line = g_string_new(NULL);
        for (int i = g_rand_int_range(random, 0, round % 50 ? 12 : 900); i > 0; i--)
            g_string_append(line, PICK(random, "a", "é", " ", "1", "0x", ".", "/", "/tmp/", "[",
                                       "]", "*", "?", "\\", "\t", "'"));
        g_autofree char *pattern = headline_pattern(line->str);
        assert_true(glob_matches(pattern, line->str));
        assert_null(strchr(pattern, '\t'));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_changes_between_runs_is_wild),
        cmocka_unit_test(a_pattern_matches_its_own_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
