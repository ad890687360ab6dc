#include "base/glob.h"
#include "rules/policy.h"
#include "rules/words.h"
#include "rules_fixture.h"

static const ConditionContext pir = {"pir", NULL, "linux", "new", "3.3.1"};

static void bad_lines_name_the_place_and_the_cure(void **state) {
    static const char *const cases[][2] = {
        {"disabel a", "did you mean 'disable'"},
        {"disable", "needs a pattern"},
        {"disable a mode=pir", "write 'if' before it"},
        {"disable a if", "needs a condition"},
        {"disable a if mode=pirr", "did you mean 'pir'"},
        {"disable a if platform=win", "use one of: linux"},
        {"disable a if mode<pir", "has no order"},
        {"disable a if paddle<new", "not a version"},
        {"disable a until=2025-02-30", "not a date"},
        {"disable \"a", "not closed"},
        {"disable a \\", "one line"},
        {"disable \xff", "UTF-8"},
        {"disable ::A", "names no file"},
        {"disable @", "names no list"},
        {"disable @absent.txt", "cannot read"},
        {"parallel a max=0", "from 1 to"},
        {"timeout a nan", "not a time"},
        {"xfail a crush", "did you mean 'crash'"},
        {"env a::B X=1", "whole files"},
        {"env a 1X=1", "NAME=VALUE"},
        {"modes a pir if mode=pir", "chooses the columns"},
        {"mode pir", "already"},
        {"resource a G=0 count=2", "more values"},
        {"external a if mode=pir", "no condition"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Rules) rules = rules_new();
        g_autoptr(GError) error = NULL;
        g_autofree char *text = g_strconcat("# first\r\n", cases[i][0], NULL);
        assert_false(rules_add_text(rules, text, "a.rules", &error) &&
                     rules_check_modes(rules, &error));
        assert_holds(error->message, "a.rules:2: ");
        assert_holds(error->message, cases[i][1]);
    }
}

static void conditions_compare_versions_and_labels(void **state) {
    static const struct {
        const char *text, *version;
        bool holds;
    } cases[] = {
        {"paddle<3.0", "2.6.2", true},      {"paddle<3.0", "3.0.0", false},
        {"paddle<=3", "3.0.0", true},       {"paddle>3.9", "3.10.0", true},
        {"paddle>=99", "0.0.0", true},      {"paddle=2.6", "2.6.2", true},
        {"paddle=2.6", "2.60.0", false},    {"paddle=old,new", "1.0", true},
        {"paddle!=new", "1.0", false},      {"paddle>=3.0", "3.0.0rc1", true},
        {"mode!=legacy,pt", "1.0", true},   {"to_static=none", "1.0", true},
        {"PLATFORM=Windows", "1.0", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Condition) condition = condition_parse(cases[i].text, NULL);
        ConditionContext context = pir;
        context.version = cases[i].version;
        assert_int_equal(condition_holds(condition, &context), cases[i].holds);
    }
    g_autoptr(Condition) any = condition_parse("paddle!=1", NULL);
    assert_false(condition_holds(any, &(ConditionContext){"pir", NULL, "linux"}));
}

static void the_last_rule_wins_and_serial_beats_parallel(void **state) {
    g_autoptr(Rules) rules =
        rules_from("timeout test_a 1\ntimeout t/* 2\ntimeout test_a.py::A.* 3\n"
                   "timeout test_a 4 if mode=legacy\ntimeout test_ab 5\n"
                   "serial ./t/test_a.py::B.*\nparallel * max=2\n"
                   "env * A=1\nenv test_? \"B=x y\" # why\n",
                   NULL, NULL);
    g_autoptr(GPtrArray) patterns = rules_for_file(rules, "t/test_a.py");
    Policy file = policy_decide(patterns, &pir, NULL);
    Policy one = policy_decide(patterns, &pir, "A.test");
    assert_string_equal(policy_source(file.by[ACTION_TIMEOUT]), "a.rules:2");
    assert_string_equal(policy_source(one.by[ACTION_TIMEOUT]), "a.rules:3");
    assert_true(file.by[ACTION_SERIAL] && !file.by[ACTION_PARALLEL]);
    assert_int_equal(policy_rule(&one, ACTION_PARALLEL)->max, 2);
    g_autoptr(GPtrArray) gathered = policy_gather(patterns, &pir, ACTION_ENV);
    assert_int_equal(gathered->len, 2);
    assert_string_equal(((Rule *)gathered->pdata[1])->arguments->pdata[0], "B=x y");
    assert_string_equal(((Rule *)gathered->pdata[1])->reason, "why");
}

static void any_name_survives_being_written_as_a_rule(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 3000; round++) {
        g_autoptr(GString) name = g_string_new(NULL);
        for (int i = g_rand_int_range(random, 1, 5); i > 0; i--)
            g_string_append(name, PICK(random, "a", " ", "\"", "\\", "#", "@", "*", "if", "é", "\t",
                                       "\u00a0", "'"));
        g_autofree char *glob = glob_escape(name->str);
        g_autofree char *word = word_for_glob(glob);
        g_autofree char *text =
            g_strconcat(PICK(random, "", "\xef\xbb\xbf"), PICK(random, "disable ", "\tDISABLE\t"),
                        word, PICK(random, " if mode=pir", "\tIF  Mode=PIR"), " # why",
                        PICK(random, "", "\r\n"), NULL);
        g_autoptr(Rules) rules = rules_from(text, NULL, NULL);
        const Pattern *pattern = rules->patterns->pdata[0];
        g_autofree char *literal = glob_literal(pattern->file_glob);
        assert_string_equal(literal, name->str);
        assert_string_equal(pattern->rule->reason, "why");
        assert_true(conditions_hold(pattern->rule->conditions, &pir));
        assert_memory_equal(text + pattern->rule->subject_span.start, word, strlen(word));
    }
}

static char *summarise(const char *path, const char *name, const char *text) {
    g_autoptr(GError) error = NULL;
    g_autoptr(List) list = lists_parse(text, path, name, &error);
    GString *out = g_string_new(error ? error->message : "");
    EACH (ListEntry, entry, list ? list->entries : NULL)
        g_string_append_printf(out, "%s%s@%d ", entry->sentinel ? "~" : "", entry->glob,
                               entry->line);
    EACH (ListFlaw, flaw, list ? list->flaws : NULL)
        g_string_append_printf(out, "!%d %s", flaw->line, flaw->message);
    return g_string_free(g_string_append_c(out, '$'), FALSE);
}

static void lists_are_read_as_they_were_meant(void **state) {
    static const char *const cases[][4] = {
        {"l", NULL,
         "\xef\xbb\xbf"
         "a\r\n\r\n# c\r\n\t\"b c\"  # d\r\nA#2",
         "a@1 b c@4 A#2@5 $"},
        {"l", NULL, "a\n\ufeffb", "a@1 b@2 $"},
        {"l.py", "L", "'''\nL = ['no']\n'''\nLL = ['no']\nL = [ # ]\n 'a', \"b\",\n]", "a@6 b@6 $"},
        {"l.py", NULL, "L: list = ('a',)\nL += ['b']\ndef f():\n  L = ['no']", "a@1 b@2 $"},
        {"l.py", "L", "L = [\n'a'\n'b']", "a@2 b@3 !2 broken continuation: no comma"},
        {"l.py", "L", "L = [\nf()]", "l.py:2: the list is never executed"},
        {"l.py", "L", "L = ['a'] + M", "l.py:1: the list is never executed"},
        {"l.py", "L", "L = ['a']\nL.remove('a')", "l.py:2: this line changes the list"},
        {"l.py", "L", "L = ['a',", "l.py:1: the list is not closed"},
        {"l.py", "LIST", "LISTS = []", "did you mean 'LISTS'"},
        {"l.py", NULL, "A = []\nB = []", "several lists"},
        {"l.sh", "L", "L=\"^a$|\\\r\n^b$|\\\r\n^L$\"\r\nL=\"$L|^c$\"\nL=$M", "a@1 b@2 ~L@3 $"},
        {"l", "L", "export L='^a.*$|b\\.c|^d'", "a*@1 *b.c*@1 d*@1 $"},
        {"l.sh", "L", "L=\"^a$|\\ \n^b$\"",
         "b@2 !1 broken continuation: a space follows the "
         "backslash, so ctest loses 'b'"},
        {"l.sh", "L", "L=\"^a$|\n^b$\"", "b@2 !1 broken continuation: the line has no backslash"},
        {"l.sh", "L", "L=\"^a$|\\\n  ^b$\"", "b@2 !2 broken continuation: a space stands"},
        {"l.sh", "L", "L=\"^a$\\\n^b$\"", "b@2 !1 broken continuation: no '|' follows 'a'"},
        {"l.sh", "L", "L=\"|^a$\"", "a@1 !1 empty alternative"},
        {"l.sh", "L", "L=\"^a$|\\\n|^b$\"", "b@2 !2 empty alternative"},
        {"l.sh", "L", "L=\"^a$|\"", "a@1 !1 empty alternative"},
        {"l.sh", "L", "L=\"^a$|\\\n^(b|c)$\"", "l.sh:2: this is more than a name"},
        {"l.sh", "L", "L=\"$(touch x)\"", "holds no list"},
        {"l.sh", "L", "L=\"^a$", "l.sh:1: the quote is not closed"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *summary = summarise(cases[i][0], cases[i][1], cases[i][2]);
        assert_holds(summary, cases[i][3]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_lines_name_the_place_and_the_cure),
        cmocka_unit_test(conditions_compare_versions_and_labels),
        cmocka_unit_test(the_last_rule_wins_and_serial_beats_parallel),
        cmocka_unit_test(any_name_survives_being_written_as_a_rule),
        cmocka_unit_test(lists_are_read_as_they_were_meant),
    };
    return cmocka_run_group_tests_name("rules", tests, NULL, NULL);
}
