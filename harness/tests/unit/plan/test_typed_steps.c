#include "base/tree.h"
#include "plan/typed_steps.h"
#include "tests/unit/testing.h"

#include <glib/gstdio.h>

static void a_step_is_named_after_what_it_starts(void **state) {
    static const char *const cases[][2] = {
        {"python tools/a.py -c b.py", "tools/a.py"},
        {"A=1 python3 -u './tools/a.py' | tee log", "tools/a.py"},
        {"cd tools && python a.py", "tools/a.py"},
        {"python -m paddle.distributed.launch tools/a.py", "tools/a.py"},
        {"python -m shop.train --fast", "shop.train"},
        {"python -m pytest tools/a.py", "pytest"},
        {"A=1 /usr/bin/make export", "make"},
        {"python absent.py", "python"},
        {"$TRAIN", "step"},
    };
    assert_int_equal(g_mkdir("tools", 0700), 0);
    assert_true(g_file_set_contents("tools/a.py", "", -1, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_string_equal(step_name(cases[i][0]), cases[i][1]);
}

static void a_script_is_told_from_a_test_file(void **state) {
    static const char *const cases[][3] = {
        {"train.py", "print(1)", "script"},
        {"train.py", "def test_epoch(net):\r\n    pass\r\ntest_epoch(1)", "script"},
        {"train.py", "from unittest import mock\nclass TestSet:\n    pass\nTestSet()", "script"},
        {"test_image.py", "if __name__ == '__main__':\n    main()", "script"},
        {"test_a.py", "from test_b import *", "test"},
        {"test_a.py", "if __name__ == '__main__':\n    unittest.main()", "test"},
        {"checks.py", "def test_sum(tmp_path):\n    pass", "test"},
        {"checks.py", "class Sum(OpTest):\n    def f(self): super(Sum, self).f()", "test"},
        {"conftest.py", "", "test"},
    };
    g_autoptr(Rules) rules = rules_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_canonicalize_filename(cases[i][0], NULL);
        assert_true(g_file_set_contents(path, cases[i][1], -1, NULL));
        assert_string_equal(looks_like_script(rules, path) ? "script" : "test", cases[i][2]);
    }
}

int main(void) {
    g_autofree char *root = g_dir_make_tmp("steps-XXXXXX", NULL);
    if (!root || g_chdir(root) != 0)
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_is_named_after_what_it_starts),
        cmocka_unit_test(a_script_is_told_from_a_test_file),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    tree_remove(root);
    return failed;
}
