#include "tests/unit/testing.h"
#include "verdict/message.h"

enum { MAX_TRIES = 8 };

/* A word such as "fail:A:B" is a verdict and its causes. Before it, "/" starts a round, "+" makes
 * it a retry, "@" gives it a framework's mark and "~" puts it in the teardown. A pass with values
 * is "differ", "agree", "unconfirmed" or "alone". */
static void read_try(const char *word, int *round, Observation *observation, Evidence *evidence) {
    static char *names[] = {"x", NULL};
    static char *differences[] = {"x differs", NULL};
    static const char *const states[] = {[VALUES_NONE] = "",
                                         [VALUES_NOT_COMPARED] = "alone",
                                         [VALUES_UNCONFIRMED] = "unconfirmed",
                                         [VALUES_AGREE] = "agree",
                                         [VALUES_DIFFER] = "differ"};
    g_auto(GStrv) parts = g_strsplit(word + strspn(word, "/+@~"), ":", -1);
    *round += *word == '/';
    *observation = (Observation){VERDICT_PASS,
                                 strchr(word, '~') ? PHASE_TEARDOWN : PHASE_CASE,
                                 "",
                                 parts[1] ? g_strdupv(parts + 1) : NULL,
                                 .mark = strchr(word, '@') ? "marked" : NULL,
                                 .round = *round,
                                 .retry = strchr(word, '+')};
    *evidence = (Evidence){observation};
    for (ValuesState state = 0; state < G_N_ELEMENTS(states); state++)
        if (g_str_equal(parts[0], states[state]))
            evidence->comparison = (ValueComparison){state, names, differences};
    assert_true(evidence->comparison.state || verdict_parse(parts[0], &observation->verdict));
}

/* Each word is an xfail: "any", "crash", "teardown", or a match. "disable" and "row" are no xfails.
 */
static Expectations read_expectations(char **words) {
    Expectations expected = {0};
    for (; *words; words++) {
        Expectation xfail = {SOURCE_RULE, "a.rules:1", "known", PLAIN_FAILURES};
        if (g_str_equal(*words, "crash"))
            xfail.verdicts |= VERDICT_BIT(VERDICT_CRASH);
        else if (g_str_equal(*words, "xpass"))
            xfail.verdicts |= VERDICT_BIT(VERDICT_XPASS);
        else if (g_str_equal(*words, "teardown"))
            xfail.phase = PHASE_TEARDOWN;
        else if (!g_str_equal(*words, "any"))
            xfail.match = *words;
        if (g_str_equal(*words, "disable"))
            expected.disable = xfail;
        else if (g_str_equal(*words, "row"))
            expected.may_pass = true;
        else
            xfails_add(&expected.xfails, xfail);
    }
    return expected;
}

/* "VERDICT OBSERVED", or the message. The caller frees it. */
static char *derive(const char *story, const char *rules, bool as_message) {
    Observation observations[MAX_TRIES];
    Evidence tries[MAX_TRIES];
    g_auto(GStrv) words = g_strsplit(story, " ", -1);
    g_auto(GStrv) rule_words = g_strsplit(rules, " ", -1);
    int round = 0;
    size_t count = 0;
    for (; words[count]; count++)
        read_try(words[count], &round, &observations[count], &tries[count]);
    Expectations expected = read_expectations(rule_words);
    G_GNUC_UNUSED g_autoptr(GArray) xfails = expected.xfails;
    Judgement judgement = verdict_derive(tries, count, &expected);
    char *answer = as_message ? judgement_message(&judgement, &expected)
                              : g_strjoin(" ", verdict_name(judgement.verdict),
                                          verdict_name(judgement.observed), NULL);
    while (count--)
        g_strfreev(observations[count].causes);
    return answer;
}

static void check_table(const char *const (*rows)[3], size_t count, bool as_message) {
    for (size_t i = 0; i < count; i++) {
        g_autofree char *answer = derive(rows[i][0], rows[i][1], as_message);
        if (!g_str_equal(answer, rows[i][2]))
            fail_msg("'%s' under '%s' is '%s', not '%s'", rows[i][0], rows[i][1], answer,
                     rows[i][2]);
    }
}

static void an_expectation_covers_only_what_it_names(void **state) {
    static const char *const rows[][3] = {
        {"pass", "", "pass pass"},
        {"fail:A", "", "fail fail"},
        {"fail:A", "any", "xfail fail"},
        {"error:A", "any", "xfail error"},
        {"crash:A", "any", "crash crash"},
        {"crash:A", "crash", "xfail crash"},
        {"timeout:A", "crash", "timeout timeout"},
        {"crash:A", "crash any", "crash crash"},
        {"pass", "any", "xpass pass"},
        {"pass", "any row", "pass pass"},
        {"skip", "any", "skip skip"},
        {"notrun", "any", "notrun notrun"},
        {"fail:Ab", "A*", "xfail fail"},
        {"fail:B", "A*", "fail fail"},
        {"fail:B", "any A*", "fail fail"},
        {"fail:B", "A* any", "xfail fail"},
        {"fail:A", "A teardown", "fail fail"},
        {"fail:A", "A B", "xfail fail"},
        {"fail:A:B", "A", "fail fail"},
        {"fail:B:A", "A", "fail fail"},
        {"fail:A:B", "A B", "xfail fail"},
        {"~error:A", "teardown", "xfail error"},
        {"error:A", "teardown", "error error"},
        {"@fail:A", "", "xfail fail"},
        {"@crash:A", "", "crash crash"},
        {"@pass", "", "xpass pass"},
        {"@pass", "any", "xpass pass"},
        {"@pass", "xpass", "xfail xpass"},
        {"crash:A", "disable any", "disabled crash"},
        {"notrun", "disable", "notrun notrun"},
    };
    check_table(rows, G_N_ELEMENTS(rows), false);
}

static void values_are_evidence_like_any_other(void **state) {
    static const char *const rows[][3] = {
        {"agree", "", "pass pass"},           {"differ", "", "fail fail"},
        {"differ", "x*", "xfail fail"},       {"differ", "A*", "fail fail"},
        {"agree", "x*", "xpass pass"},        {"alone", "x*", "pass pass"},
        {"alone", "any", "pass pass"},        {"alone", "A*", "xpass pass"},
        {"alone", "xy*", "xpass pass"},       {"alone", "x[0]*", "pass pass"},
        {"alone", "teardown", "xpass pass"},  {"unconfirmed", "x*", "pass pass"},
        {"unconfirmed", "any", "xpass pass"}, {"differ /agree /agree", "", "fail fail"},
    };
    check_table(rows, G_N_ELEMENTS(rows), false);
}

static void only_a_retry_that_ends_as_it_should_clears_a_failure(void **state) {
    static const char *const rows[][3] = {
        {"fail +pass", "", "flaky fail"},
        {"crash +fail +pass", "", "flaky fail"},
        {"crash +fail", "any", "flaky crash"},
        {"crash +pass", "any", "xpass pass"},
        {"fail +differ", "", "fail fail"},
        {"fail +skip", "", "fail fail"},
        {"fail +notrun", "", "fail fail"},
        {"fail pass", "", "fail fail"},
        {"@pass +pass", "", "xpass pass"},
        {"crash fail", "any", "crash crash"},
        {"fail /pass", "", "fail fail"},
        {"fail /+pass", "", "fail fail"},
        {"pass /notrun", "", "notrun notrun"},
        {"fail /pass", "any", "xpass pass"},
        {"fail +pass /pass", "", "flaky fail"},
        {"fail +pass /error +error", "", "error error"},
        {"pass /fail /pass", "disable", "disabled fail"},
    };
    check_table(rows, G_N_ELEMENTS(rows), false);
}

static void a_message_begins_with_the_cause_that_was_seen(void **state) {
    static const char *const rows[][3] = {
        {"fail:B", "any", "B\nExpected: known (a.rules:1)"},
        {"fail:A:B", "A", "B\nAnother failure was expected, matching \"A\": known (a.rules:1)"},
        {"crash:B", "any", "B\nAnother failure was expected, not a crash: known (a.rules:1)"},
        {"pass", "any", "passes, so remove the xfail: known (a.rules:1)"},
    };
    check_table(rows, G_N_ELEMENTS(rows), true);
}

static void a_baseline_covers_no_worse_kind_of_failure(void **state) {
    static const struct {
        Verdict now, before;
        bool red;
    } rows[] = {
        {VERDICT_FAIL, VERDICT_ERROR, false},   {VERDICT_ERROR, VERDICT_CRASH, false},
        {VERDICT_CRASH, VERDICT_CRASH, false},  {VERDICT_CRASH, VERDICT_FAIL, true},
        {VERDICT_FAIL, VERDICT_XFAIL, true},    {VERDICT_FAIL, VERDICT_XPASS, true},
        {VERDICT_NOTRUN, VERDICT_NOTRUN, true}, {VERDICT_XPASS, VERDICT_FAIL, true},
        {VERDICT_FLAKY, VERDICT_PASS, true},    {VERDICT_FLAKY, VERDICT_FAIL, false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        assert_int_equal(verdict_fails_run(rows[i].now, &rows[i].before, true), rows[i].red);
    assert_false(verdict_fails_run(VERDICT_FLAKY, NULL, false));
}

static void an_uncompared_pass_does_not_refute_a_match_of_a_difference(void **state) {
    static const char *const about_values[] = {"the value of *",
                                               "*value of*",
                                               "*differs*",
                                               "the val*",
                                               "*numpy() differs between * and *",
                                               NULL};
    static const char *const about_errors[] = {
        "*ValueError*",    "*x and y*",     "ValueError: the value of *",
        "*invalid value*", "the process *", NULL};
    Observation pass = {VERDICT_PASS, PHASE_CASE, ""};
    for (int list = 0; list < 2; list++) {
        for (const char *const *match = list ? about_errors : about_values; *match; match++) {
            Expectations expected = read_expectations((char *[]){(char *)*match, NULL});
            Evidence evidence = {&pass};
            assert_int_equal(verdict_derive(&evidence, 1, &expected).verdict,
                             list ? VERDICT_XPASS : VERDICT_PASS);
            evidence.comparison.watched.state = WATCHED_AGREE;
            assert_int_equal(verdict_derive(&evidence, 1, &expected).verdict, VERDICT_XPASS);
            g_array_unref(expected.xfails);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_uncompared_pass_does_not_refute_a_match_of_a_difference),
        cmocka_unit_test(an_expectation_covers_only_what_it_names),
        cmocka_unit_test(values_are_evidence_like_any_other),
        cmocka_unit_test(only_a_retry_that_ends_as_it_should_clears_a_failure),
        cmocka_unit_test(a_message_begins_with_the_cause_that_was_seen),
        cmocka_unit_test(a_baseline_covers_no_worse_kind_of_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
