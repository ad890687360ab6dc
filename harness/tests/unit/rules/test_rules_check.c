#include "rules/edit/rename.h"
#include "rules/lint/case_names.h"
#include "rules/lint/lint.h"
#include "rules/policy.h"
#include "rules_fixture.h"

#define FILES "t/test_a.py t/test_ab.py u/test_b.py"

static GPtrArray *warnings_of(const Rules *rules) {
    g_autoptr(TestIndex) tests = test_index_from(FILES);
    return lint_rules(rules, tests, "2026-06-01");
}

static Rules *fixed(const Rules *rules) {
    g_autoptr(GPtrArray) warnings = warnings_of(rules);
    g_autoptr(Edits) edits = edits_new(rules);
    EACH (Warning, warning, warnings)
        lint_fix(warning, edits);
    return rules_edited(rules, edits);
}

static void each_kind_of_rot_gets_one_warning(void **state) {
    static const char *const cases[][2] = {
        {"serial tset_ab", "1 'tset_ab' matches no test; did you mean 'test_ab'?"},
        {"serial old/test_b.py", "did you mean 'u/test_b.py'"},
        {"serial u\\test_b.py", "did you mean 'u/test_b.py'"},
        {"serial cc_sum\nexternal cc_*", NULL},
        {"serial test_a\nserial test_a", "2 duplicate"},
        {"timeout test_a 1\ntimeout test_a 2", "1 contradictory"},
        {"serial test_a\nparallel test_a max=2", "2 contradictory"},
        {"env test_a X=1\nenv test_a X=2", "1 contradictory"},
        {"serial test_a if mode=pir mode=pt", "1 contradictory conditions"},
        {"serial test_a if paddle<2.5 paddle>3", "1 contradictory conditions"},
        {"timeout test_a 1 if paddle<2.6\ntimeout t/* 2 if paddle<3", "1 shadowed"},
        {"timeout test_a 1 if paddle<3\ntimeout t/* 2 if paddle<2.6", NULL},
        {"xfail test_a::A.x if mode=pir\ndisable test_a # r", "1 shadowed"},
        {"xfail test_a\ndisable test_a if mode=pir # r", NULL},
        {"timeout u/* 1\ntimeout test_b 2", NULL},
        {"parallel test_a max=2\ndisable test_a # r", NULL},
        {"disable test_a", "1 disable has no reason"},
        {"disable test_a until=2026-05-31 # r", "1 disable is past its date"},
        {"disable test_a until=2026-06-01 # r", NULL},
        {"path test_a no/such/folder", "1 there is no folder"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Rules) rules = rules_from(cases[i][0], NULL, NULL);
        g_autoptr(GPtrArray) warnings = warnings_of(rules);
        const Warning *first = array_at(warnings, 0);
        g_autofree char *said = first ? g_strdup_printf("%d %s", first->where.line, first->message)
                                      : g_strdup("nothing");
        assert_holds(said, cases[i][1] ? cases[i][1] : "nothing");
        assert_in_range(warnings->len, 0, 1);
    }
}

static void fix_keeps_each_list_well_formed(void **state) {
    static const char *const cases[][3] = {
        {"l.py", "L = [\r\n # c\r\n 'gone', # d\r\n 'test_a'\r\n 'test_b', 'test_a', # e\r\n]",
         "L = [\r\n # c\r\n 'test_a',\r\n 'test_b', # e\r\n]"},
        {"l.sh", "L=\"^gone$|\\\n^test_a$|\\ \n^test_b$|\\\n^gone2$\"\n",
         "L=\"^test_a$|\\\n^test_b$\"\n"},
        {"l.sh", "L=\"|^gone$|\\\n^gone2$|\"", "L=\"^L$\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *rule = g_strdup_printf("serial @%s:L", cases[i][0]);
        g_autoptr(Rules) rules = rules_from(rule, cases[i][0], cases[i][1]);
        g_autoptr(Rules) after = fixed(rules);
        assert_string_equal(text_in(after, cases[i][0]), cases[i][2]);
    }
}

static char *decisions(const Rules *rules) {
    GString *out = g_string_new(NULL);
    g_autoptr(TestIndex) tests = test_index_from(FILES);
    EACH (char, path, tests->tests) {
        g_autoptr(GPtrArray) patterns = rules_for_file(rules, path);
        for (const Mode *mode = BUILT_IN_MODES; mode->name; mode++) {
            Policy policy =
                policy_decide(patterns, &(ConditionContext){mode->name, NULL, "linux"}, "A.x");
            for (Action action = 0; action < ACTION_COUNT; action++) {
                g_autofree char *effect =
                    policy.by[action] ? rule_effect(policy.by[action]->rule) : g_strdup("-");
                g_string_append(out, effect);
            }
        }
    }
    return g_string_free(out, FALSE);
}

static void fix_changes_no_decision(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 1000; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        g_autoptr(GString) list = g_string_new("L=\"^L$");
        for (int i = 0; i < 7; i++) {
            g_string_append_printf(text, "timeout %s %s %s %s\n",
                                   PICK(random, "test_a", "test_a", "t/*", "gone", "@l.sh:L"),
                                   PICK(random, "1", "2"), PICK(random, "", "", "if mode=pir"),
                                   PICK(random, "", "# r"));
            g_string_append_printf(list, "%s^%s$",
                                   PICK(random, "|", "|\\\n", "|\\ \n", "||", "|\n"),
                                   PICK(random, "test_a", "test_b", "gone"));
        }
        g_autoptr(Rules) rules = rules_from(text->str, "l.sh", g_string_append_c(list, '"')->str);
        g_autoptr(Rules) after = fixed(rules);
        g_autofree char *expected = decisions(rules);
        g_autofree char *found = decisions(after);
        assert_string_equal(found, expected);
        g_autoptr(GPtrArray) left = warnings_of(after);
        EACH (Warning, warning, left)
            assert_true(!warning->mend && !strstr(warning->message, "matches no"));
    }
}

static void rename_changes_whole_names_only(void **state) {
    static const char *const cases[][4] = {
        {"test_a", "test_z",
         "serial\ttest_a # test_a\r\nserial test_ab\r\nxfail \"t/test_a.py::A.*\"",
         "serial\ttest_z # test_a\r\nserial test_ab\r\nxfail \"t/test_z.py::A.*\""},
        {"t/test_a.py", "v w/test_z.py", "serial t/test_a.py\nserial x/test_a.py\nserial test_a.py",
         "serial \"v w/test_z.py\"\nserial x/test_a.py\nserial test_z.py"},
        {"test_a::A", "test_a::Z", "xfail test_a::A.x\nxfail test_a::AB.x\nserial test_a",
         "xfail test_a::Z.x\nxfail test_a::AB.x\nserial test_a"},
        {"t/", "v/", "serial t/*\nserial tt/*", "serial v/*\nserial tt/*"},
    };
    g_autoptr(TestIndex) tests = test_index_from(FILES);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Rules) rules = rules_from(cases[i][2], NULL, NULL);
        g_autoptr(Edits) edits = edits_new(rules);
        g_autoptr(GPtrArray) notes = array_of_strings();
        assert_true(rename_test(rules, tests, cases[i][0], cases[i][1], edits, notes, NULL));
        g_autoptr(Rules) after = rules_edited(rules, edits);
        assert_string_equal(text_in(after, "a.rules"), cases[i][3]);
    }
}

static void case_names_are_known_only_if_spelled_out(void **state) {
    g_autoptr(GPtrArray) names = case_names_possible(
        "from unittest import TestCase\nclass A(TestCase):\n  def test_x(s): 0\nclass B(A): 0");
    assert_true(array_has_string(names, "B.test_x"));
    assert_null(case_names_possible("class A(OpTest):\n  def test_x(s): 0"));
    assert_null(case_names_possible("def test_x(): 0\nglobals()['B'] = 1"));
    assert_null(case_names_possible("from other import TestB\ndef test_x(): 0"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_rot_gets_one_warning),
        cmocka_unit_test(fix_keeps_each_list_well_formed),
        cmocka_unit_test(fix_changes_no_decision),
        cmocka_unit_test(rename_changes_whole_names_only),
        cmocka_unit_test(case_names_are_known_only_if_spelled_out),
    };
    return cmocka_run_group_tests_name("rules_check", tests, NULL, NULL);
}
