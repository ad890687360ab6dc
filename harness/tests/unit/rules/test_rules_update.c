#include "rules/edit/set_cover.h"
#include "rules/edit/update.h"
#include "rules/policy.h"
#include "rules_fixture.h"

#define FILE_A "t/test_a.py"

static const char *const names[] = {"A.x", "A.y", "B.x", "B.y[\"a b\" *]"};
static const char *const modes[] = {"legacy", "pir"};
static const char *const paddles[] = {"3.3.1", "2.6.2", "3.0.0", "3.2.2"};

static Attempt attempt_of(char letter, const Expectations *expected) {
    static char *one[] = {"E", NULL};
    static char *other[] = {"G \"1\" *", NULL};
    static char *both[] = {"E", "G \"2\" *", NULL};
    static const Observation observations[] = {['p'] = {VERDICT_PASS, .message = ""},
                                               ['s'] = {VERDICT_SKIP, .message = ""},
                                               ['f'] = {VERDICT_FAIL, PHASE_CASE, "E\nmore", one},
                                               ['g'] = {VERDICT_ERROR, PHASE_CASE, "G", other},
                                               ['b'] = {VERDICT_FAIL, PHASE_CASE, "E", both},
                                               ['c'] = {VERDICT_CRASH, PHASE_CASE, "E", one}};
    Evidence evidence = {&observations[(int)letter]};
    Judgement judgement = verdict_derive(&evidence, 1, expected);
    return attempt_from(&judgement, expected, FILE_A, 0);
}

/* The run of one file under the rules. Each letter is a case's own result: pass, fail, crash, skip,
 * g for another failure, b for both, or - if it did not run. Names vary fastest, then modes, then
 * Paddles. */
static Results *run(const Rules *rules, const char *letters, bool whole) {
    Results *results = results_new(NULL);
    g_autoptr(GPtrArray) patterns = rules_for_file(rules, FILE_A);
    for (int i = 0; letters[i]; i++) {
        if (letters[i] == '-')
            continue;
        Column column = column_make(paddles[i / 8], modes[i / 4 % 2], NULL);
        ConditionContext context = {column.mode, NULL, "linux", column.paddle, column.paddle};
        g_autoptr(GlobIndex) index = patterns_by_case(patterns);
        g_autoptr(GPtrArray) matching = glob_index_find(index, names[i % 4]);
        g_autoptr(GArray) xfails = policy_xfails(matching, &context);
        Cell *cell = cell_new(FILE_A, names[i % 4], column);
        cell->rule = xfails ? g_array_index(xfails, Expectation, 0).place : NULL;
        cell->outcome = attempt_of(letters[i], &(Expectations){.xfails = xfails});
        results_put(results, cell);
    }
    if (whole)
        g_array_append_vals(results->times, &(FileTime){g_intern_string(FILE_A), "pir"}, 1);
    results->complete = true;
    return results;
}

static Rules *updated(const Rules *rules, const char *letters, bool whole) {
    g_autoptr(Results) results = run(rules, letters, whole);
    g_autoptr(TestIndex) tests = test_index_from(FILE_A " t/test_b.py");
    g_autoptr(Edits) edits = edits_new(rules);
    RuleCounts counts = {0};
    return update_rules(rules, tests, results, "a.rules", edits, &counts, NULL)
               ? rules_edited(rules, edits)
               : NULL;
}

static int status_of(const Rules *rules, const char *letters) {
    g_autoptr(Results) results = run(rules, letters, true);
    return results_judge(results);
}

static void writes_the_fewest_rules_and_keeps_what_did_not_run(void **state) {
#define M "  match=\"E\""
#define G "  match=\"G \\\"*\\\" \\*\""
#define X "xfail  " FILE_A
    static const char *const cases[][3] = {
        {"", "ffffffff", X M "  # seen: E\n"},
        {"# c", "ppppffff", "# c\n" X M "  if mode=pir  # seen: E\n"},
        {"", "ffppffpp", X "::A.*" M "  # seen: E\n"},
        {"", "ppppfpfp", X "::*.x" M "  if mode=pir  # seen: E\n"},
        {"", "----cppp", X "::A.x  crash" M "  if mode=pir  # seen: E\n"},
        {"", "ppppppppffffffff", X M "  if paddle=2.6.2  # seen: E\n"},
        {X "::A.x # seen: E\r\n", "ffppffpp", X "::A.*" M "  # seen: E\r\n"},
        {"xfail test_a::A.x # mine\n", "pppppppp", ""},
        {"xfail test_a::A.x # mine\n", "----pppp", X "::A.x  if mode=legacy  # mine\n"},
        {"xfail test_a::A.* until=2030-01-01 # mine\n# z\n", "fpppfppp",
         X "::A.x  until=2030-01-01  # mine\n# z\n"},
        {"xfail t/* if mode=pir # mine\n", "pppppppp", "xfail  t/test_b.py  if mode=pir  # mine\n"},
        {"xfail test_a if platform=linux,macos\n", "pppppppp", X "  if platform=macos\n"},
        {"", "fpppgppp",
         X "::A.x" M "  if mode=legacy  # seen: E\n" X "::A.x" G
           "  if mode=pir  # seen: G \"1\" *\n"},
        {"", "bpppbppp", X "::A.x" M "  # seen: E\n" X "::A.x" G "  # seen: G \"2\" *\n"},
        {X "::A.x # seen: old\n", "fpppfppp", X "::A.x" M "  # seen: E\n"},
        {X "::A.x until=2030-01-01 # seen: old\n", "fpppfppp",
         X "::A.x" M "  until=2030-01-01  # seen: old\n"},
        {X "::A.x # seen: old\n", "----fppp",
         X "::A.x  if mode=legacy  # seen: old\n" X "::A.x" M "  if mode=pir  # seen: E\n"},
        {X "::A.x # mine\n", "gpppfppp", X "::A.x # mine\n"},
        {X "::A.x match=F* # mine\n", "fpppfppp", X "::A.x" M "  # seen: E\n"},
        {X "::A.* match=E* # mine\n", "fpppfppp", X "::A.x  match=\"E*\"  # mine\n"},
        {X "::Gone.x\n", "pppppppp", ""},
        {"",
         "ffffffff"
         "pppppppp"
         "pppppppp"
         "ffffffff",
         X M "  if paddle>=3.2.2  # seen: E\n"},
        {"",
         "pppppppp"
         "ffffffff"
         "ffffffff"
         "pppppppp",
         X M "  if paddle<=3.0.0  # seen: E\n"},
        {"",
         "pppppppp"
         "pppppppp"
         "ffffffff"
         "ffffffff",
         X M "  if paddle>=3.0.0 paddle<=3.2.2  # seen: E\n"},
        {X M " if paddle>=3.0.0 # seen: E\n", "pppppppp",
         X M "  if paddle>=3.0.0 paddle<3.3.1  # seen: E\n"},
        {X M " if paddle<=3.0.0 # seen: E\n", "pppppppppppppppp",
         X M "  if paddle<=3.0.0 paddle>2.6.2  # seen: E\n"},
        {X M " if paddle>=3.0.0 # seen: E\n",
         "pppppppp"
         "--------"
         "pppppppp",
         ""},
        {X M " if paddle>=3.0.0 # mine\n", "pppppppp", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Rules) rules = rules_from(cases[i][0], NULL, NULL);
        g_autoptr(Rules) after = updated(rules, cases[i][1], true);
        assert_string_equal(text_in(after, "a.rules"), cases[i][2]);
    }
    g_autoptr(Rules) none = rules_from("", NULL, NULL);
    g_autoptr(Rules) part = updated(none, "f---f---", false);
    assert_string_equal(text_in(part, "a.rules"), X "::A.x" M "  # seen: E\n");
    g_autoptr(Rules) wide = rules_from("xfail test_a::A.*", NULL, NULL);
    assert_null(updated(wide, "p---p---", false));
}

static void the_ratchet_holds_over_any_history(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    Rules *rules = rules_from("xfail test_a::A.* if paddle<3 # mine\n", NULL, NULL);
    char letters[] = "ffffffffffffffff";
    for (int round = 0; round < 300; round++) {
        for (int i = g_rand_int_range(random, 1, 6); i > 0; i--)
            letters[g_rand_int_range(random, 0, 16)] =
                *PICK(random, "p", "p", "f", "f", "g", "b", "c", "s");
        g_autoptr(Rules) before = rules;
        rules = updated(before, letters, true);
        assert_int_equal(status_of(rules, letters), EXIT_GREEN);
        g_autoptr(Rules) again = updated(rules, letters, true);
        assert_string_equal(text_in(again, "a.rules"), text_in(rules, "a.rules"));
        for (int i = 0; i < 16; i++) {
            g_autofree char *changed = g_strdup(letters);
            changed[i] = letters[i] == 'p' ? 'f' : 'p';
            assert_true(letters[i] == 's' || status_of(rules, changed) == EXIT_RED);
            changed[i] = letters[i] == 'g' ? 'f' : 'g';
            bool under_my_rule = i >= 8 && i % 4 < 2;
            assert_true(under_my_rule || strchr("bs", letters[i]) ||
                        status_of(rules, changed) == EXIT_RED);
        }
    }
    rules_free(rules);
}

static void cover_is_as_small_as_brute_force_finds(void **state) {
    enum { SETS = 9, ELEMENTS = 12 };
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int round = 0; round < 300; round++) {
        g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
        unsigned unions[1 << SETS] = {0};
        for (int i = 0; i < SETS; i++) {
            unsigned mask = g_rand_int(random) % (1 << ELEMENTS);
            mask &= g_rand_int(random);
            g_ptr_array_add(sets, g_array_new(FALSE, FALSE, sizeof(guint)));
            for (guint element = 0; element < ELEMENTS; element++)
                if (mask >> element & 1)
                    g_array_append_val(sets->pdata[i], element);
            for (int below = 0; below < 1 << i; below++)
                unions[below | 1 << i] = unions[below] | mask;
        }
        g_autoptr(GArray) answer = set_cover(sets, ELEMENTS);
        unsigned chosen = 0;
        for (guint i = 0; i < answer->len; i++)
            chosen |= 1U << g_array_index(answer, guint, i);
        assert_int_equal(unions[chosen], unions[(1 << SETS) - 1]);
        for (unsigned other = 0; other < 1 << SETS; other++)
            assert_true(unions[other] != unions[chosen] ||
                        __builtin_popcount(other) >= (int)answer->len);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writes_the_fewest_rules_and_keeps_what_did_not_run),
        cmocka_unit_test(the_ratchet_holds_over_any_history),
        cmocka_unit_test(cover_is_as_small_as_brute_force_finds),
    };
    return cmocka_run_group_tests_name("rules_update", tests, NULL, NULL);
}
