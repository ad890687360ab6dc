/* Seeded properties of the CMake reader. */
#include "base/array.h"
#include "init/cmake/evaluate.h"
#include "tests/unit/testing.h"

enum { DRAWS = 2000 };

static char *random_text(GRand *random) {
    GString *text = g_string_new("w");
    for (int i = g_rand_int_range(random, 0, 6); i > 0; i--)
        g_string_append(text,
                        PICK(random, "a", " ", "\"", "\\", "#", "(", ")", "${x}", "]", "é", "\n"));
    return g_string_free(text, FALSE);
}

static void append_argument(GString *source, const char *text, GRand *random) {
    if (g_rand_boolean(random)) {
        g_string_append_printf(source, "[==[%s]==]", text);
        return;
    }
    const char *quote = g_rand_boolean(random) ? "\"" : "";
    g_string_append(source, quote);
    for (; *text; text++) {
        if (strchr(*quote ? "\"\\$" : "\"\\$ #()\n", *text))
            g_string_append_c(source, '\\');
        g_string_append_c(source, *text == '\n' && !*quote ? 'n' : *text);
    }
    g_string_append(source, quote);
}

static void test_any_words_come_back_however_they_are_quoted(void **state) {
    GRand *random = g_rand_new_with_seed(1);
    for (int draw = 0; draw < DRAWS; draw++) {
        g_autoptr(GPtrArray) words = array_of_strings();
        g_autoptr(GString) source = g_string_new(draw % 2 ? "\xef\xbb\xbf" : "");
        g_string_append(source, "Add_Test (t");
        for (int i = 0; i < 4; i++) {
            g_ptr_array_add(words, random_text(random));
            const char *gap = PICK(random, " ", "\t", "\r\n", " # \" (\n", " #[[ )\n]] ");
            g_string_append(source, gap);
            append_argument(source, words->pdata[i], random);
        }
        g_string_append_c(source, ')');
        g_autoptr(CmakeProject) project = cmake_project_new(NULL);
        cmake_run_text(project, source->str, "test");
        const Ctest *test = g_hash_table_lookup(project->tests, "t");
        assert_non_null(test);
        assert_int_equal(test->command->len, words->len);
        for (guint i = 0; i < words->len; i++)
            assert_string_equal(test->command->pdata[i], words->pdata[i]);
    }
    g_rand_free(random);
}

/* Writes a condition, and returns whether it holds. */
static bool append_condition(GString *source, GRand *random, int depth) {
    static const struct {
        const char *text;
        bool holds;
    } atoms[] = {
        {"on", true},
        {"UNSET", false},
        {"SET", true},
        {"\"SET\"", false},
        {"OFF_ONE", false},
        {"SET STREQUAL \"7.10\"", true},
        {"SET LESS 7.2", true},
        {"SET VERSION_LESS 7.2", false},
        {"SET VERSION_GREATER_EQUAL 7.10.0", true},
        {"DEFINED OFF_ONE", true},
        {"TEST absent", false},
        {"SET MATCHES \"^7[.]\"", true},
    };
    int atom = g_rand_int_range(random, 0, G_N_ELEMENTS(atoms));
    int form = depth ? g_rand_int_range(random, 0, 4) : 0;
    if (form == 0) {
        g_string_append(source, atoms[atom].text);
        return atoms[atom].holds;
    }
    g_string_append(source, form == 1 ? "(NOT " : "(");
    bool first = append_condition(source, random, depth - 1);
    g_string_append(source, form == 2 ? " AND " : form == 3 ? " OR " : "");
    bool second = form > 1 && append_condition(source, random, depth - 1);
    g_string_append_c(source, ')');
    return form == 1 ? !first : form == 2 ? first && second : first || second;
}

static void test_one_branch_runs_and_it_is_the_first_that_holds(void **state) {
    GRand *random = g_rand_new_with_seed(2);
    for (int draw = 0; draw < DRAWS; draw++) {
        g_autoptr(GString) source = g_string_new("set(SET 7.10)\nset(OFF_ONE No)\nif(");
        bool first = append_condition(source, random, 3);
        g_string_append(source, ")\nif(0)\nelse()\nadd_test(first x)\nendif()\nelseif(");
        bool second = append_condition(source, random, 3);
        g_string_append(source, ")\nadd_test(second x)\nelse()\nadd_test(third x)\nendif()");
        g_autoptr(CmakeProject) project = cmake_project_new(NULL);
        cmake_run_text(project, source->str, "test");
        assert_int_equal(g_hash_table_size(project->faults), 0);
        assert_int_equal(g_hash_table_size(project->tests), 1);
        assert_true(g_hash_table_contains(project->tests, first    ? "first"
                                                          : second ? "second"
                                                                   : "third"));
    }
    g_rand_free(random);
}

int main(void) {
    const struct CMUnitTest cmake[] = {
        cmocka_unit_test(test_any_words_come_back_however_they_are_quoted),
        cmocka_unit_test(test_one_branch_runs_and_it_is_the_first_that_holds),
    };
    return cmocka_run_group_tests(cmake, NULL, NULL);
}
