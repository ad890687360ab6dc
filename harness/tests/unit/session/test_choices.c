#include "base/array.h"
#include "base/text.h"
#include "session/fix/choices.h"
#include "tests/unit/testing.h"

static Fault *fault_at(int line, WorkKind kind, const char *case_id) {
    CodeSpan span = {g_intern_string("a.py"), .line = line, .end_line = line};
    return NEW(Fault, .kind = kind, .finding.span = span, .headline = "Error",
               .cases = case_id ? texts_append(NULL, case_id) : NULL);
}

/* Each of its edits is on its line, and is neither safe nor a rewrite. */
static Choice *add(GPtrArray *choices, Fault *fault, int edits) {
    g_autoptr(json_t) offer = json_pack("{s[]}", "candidates");
    for (int i = 0; i < edits; i++)
        json_array_append_new(json_object_get(offer, "candidates"),
                              json_pack("{s[i]}", "lines", fault->finding.span.line));
    choices_add(choices, fault, offer, false);
    return choices->pdata[choices->len - 1];
}

/* A run in which these faults, if any, show. The case "whole" was green before. */
static bool judge(GPtrArray *choices, Fault *on_new, Fault *on_old, const char *green) {
    g_autoptr(GPtrArray) new = g_ptr_array_new_with_free_func(fault_free);
    g_autoptr(GPtrArray) old = g_ptr_array_new_with_free_func(fault_free);
    g_autoptr(GHashTable) now = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) before = g_hash_table_new(g_str_hash, g_str_equal);
    if (on_new)
        g_ptr_array_add(new, on_new);
    if (on_old)
        g_ptr_array_add(old, on_old);
    g_hash_table_add(now, (char *)green);
    g_hash_table_add(before, "whole");
    return choices_judge(
        choices, &(Trying){.on_new = new, .on_old = old, .green = now, .were_green = before});
}

static void the_next_edit_is_tried_while_the_fault_stays(void **state) {
    g_autoptr(GPtrArray) choices = choices_new();
    Choice *choice = add(choices, fault_at(1, WORK_BREAKS, "one"), 2);
    judge(choices, fault_at(1, WORK_BREAKS, "one"), NULL, "");
    assert_true(choice->state == EDIT_TRYING && choice->candidate == 1);
    judge(choices, fault_at(1, WORK_BREAKS, "one"), NULL, "");
    assert_int_equal(choice->state, EDIT_NONE);
    assert_holds(choice->reason, "did not mend it");
    assert_false(choices_go_on(choices));
}

static void an_edit_needs_a_case_that_passes(void **state) {
    g_autoptr(GPtrArray) choices = choices_new();
    Choice *proved = add(choices, fault_at(1, WORK_BREAKS, "one"), 1);
    Choice *unproved = add(choices, fault_at(2, WORK_BREAKS, "two"), 1);
    assert_false(judge(choices, fault_at(9, WORK_BREAKS, "two"), NULL, "one"));
    assert_true(choices_drop_unproven(choices));
    assert_true(proved->state == EDIT_KEPT && unproved->state == EDIT_NONE);
    assert_holds(unproved->reason, "not proved");
}

static void a_suspect_is_not_edited_unless_that_is_safe(void **state) {
    g_autoptr(GPtrArray) choices = choices_new();
    Choice *choice = add(choices, fault_at(1, WORK_SUSPECT, NULL), 1);
    assert_int_equal(choice->state, EDIT_NONE);
    assert_holds(choice->reason, "no case reaches it");
}

/* The harm shows far from every edit, in a case that none of them is for. */
static void only_the_edit_that_does_harm_is_refused(void **state) {
    for (guint guilty = 0; guilty < 14; guilty++) {
        bool is_on_old = guilty % 2;
        g_autoptr(GPtrArray) choices = choices_new();
        for (int line = 1; line <= 7; line++)
            add(choices, fault_at(line, WORK_BREAKS, "one"), 1);
        Choice *harmful = choices->pdata[guilty / 2];
        int rounds = 0;
        for (; choices_go_on(choices); rounds++) {
            Fault *harm = choice_is_made(harmful) ? fault_at(99, WORK_BREAKS, "whole") : NULL;
            judge(choices, is_on_old ? NULL : harm, is_on_old ? harm : NULL, "one");
        }
        assert_in_range(rounds, 1, 8);
        EACH (Choice, choice, choices)
            assert_int_equal(choice->state, choice == harmful ? EDIT_NONE : EDIT_KEPT);
        assert_holds(harmful->reason, is_on_old ? "on the old Paddle" : "on the new Paddle");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_next_edit_is_tried_while_the_fault_stays),
        cmocka_unit_test(an_edit_needs_a_case_that_passes),
        cmocka_unit_test(a_suspect_is_not_edited_unless_that_is_safe),
        cmocka_unit_test(only_the_edit_that_does_harm_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
