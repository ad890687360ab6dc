#include "base/array.h"
#include "reuse/decisions.h"
#include "tests/unit/testing.h"

/* A word is MODE:VERDICT or MODE:VERDICT:TO_STATIC, for one cell of Paddle 3. */
static GPtrArray *read_cells(const char *text) {
    GPtrArray *cells = g_ptr_array_new_with_free_func((GDestroyNotify)cell_free);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++) {
        g_auto(GStrv) parts = g_strsplit(*word, ":", -1);
        Cell *cell = cell_new("test_a.py", "t", column_make("3", parts[0], parts[2]));
        assert_true(verdict_parse(parts[1], &cell->outcome.verdict));
        g_ptr_array_add(cells, cell);
    }
    return cells;
}

static void what_a_run_leaves_in_the_store(void **state) {
    enum { WHOLE, UNTRACED, ONLY_FAILED };
    static const struct {
        int how;
        const char *cells, *memo, *columns, *forgotten;
    } rows[] = {
        {WHOLE, "pir:pass legacy:pass pir:pass", "green", "3 pir,3 legacy", ""},
        {WHOLE, "pir:skip pir:xfail pir:disabled pir:unsupported", "green", "3 pir", ""},
        {WHOLE, "", "green", "", ""},
        {WHOLE, "pir:fail legacy:pass", "it was red", "3 pir,3 legacy", "3 pir"},
        {WHOLE, "a:error b:crash c:timeout d:xpass", "it was red", "3 a,3 b,3 c,3 d",
         "3 a,3 b,3 c,3 d"},
        {WHOLE, "pir:pass:ast pir:fail:sot", "it was red", "3 pir", "3 pir"},
        {WHOLE, "pir:flaky pir:flaky", "it was flaky", "3 pir", "3 pir"},
        {WHOLE, "pir:fail legacy:flaky", "it was red", "3 pir,3 legacy", "3 pir,3 legacy"},
        {WHOLE, "pir:flaky pir:fail", "it was red", "3 pir", "3 pir"},
        {WHOLE, "pir:notrun pir:pass", "none", "3 pir", ""},
        {WHOLE, "pir:fail legacy:notrun", "none", "3 pir,3 legacy", "3 pir"},
        {UNTRACED, "pir:pass", "none", "3 pir", ""},
        {UNTRACED, "pir:fail", "none", "3 pir", "3 pir"},
        {ONLY_FAILED, "pir:pass", "none", "3 pir", ""},
        {ONLY_FAILED, "pir:fail", "none", "3 pir", "3 pir"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GPtrArray) cells = read_cells(rows[i].cells);
        g_auto(Keeping) keeping =
            reuse_what_to_keep((FileRun){.cells = cells,
                                         .is_traced = rows[i].how != UNTRACED,
                                         .ran_only_failed = rows[i].how == ONLY_FAILED});
        const char *memo = keeping.failure ? keeping.failure : "green";
        g_autofree char *columns = array_join(keeping.columns, ",");
        g_autofree char *forgotten = array_join(keeping.red_columns, ",");
        assert_string_equal(keeping.makes_memo ? memo : "none", rows[i].memo);
        assert_string_equal(columns, rows[i].columns);
        assert_string_equal(forgotten, rows[i].forgotten);
    }
}

static void why_a_file_runs(void **state) {
    static const struct {
        Memo memo;
        const char *changed, *watch;
    } rows[] = {
        {{0}, "reused", "reused"},
        {{.change = "new"}, "new", "new"},
        {{.failure = "red"}, "red", "reused"},
        {{.change = "new", .failure = "red", .obstacle = "x"}, "new", "new"},
        {{.obstacle = "x"}, "its inputs are not all known: x", "its inputs are not all known: x"},
        {{.failure = "red", .obstacle = "x"}, "red", "its inputs are not all known: x"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const char *changed = reuse_reason_to_run(&rows[i].memo, REUSE_GREEN);
        const char *watch = reuse_reason_to_run(&rows[i].memo, REUSE_UNCHANGED);
        assert_string_equal(changed ? changed : "reused", rows[i].changed);
        assert_string_equal(watch ? watch : "reused", rows[i].watch);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_a_run_leaves_in_the_store),
        cmocka_unit_test(why_a_file_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
