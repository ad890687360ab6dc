#include "reuse/inputs/outline.h"
#include "tests/unit/testing.h"

typedef struct {
    GRand *random;
    GString *text;
    const char *step, *newline;
    guint functions;
    GArray *digits, *owners; /* the offset of each 7 in the text, and the part that it lies in */
} Generator;

static void add_line(Generator *generator, int depth, const char *code, guint owner) {
    for (int i = 0; i < depth; i++)
        g_string_append(generator->text, generator->step);
    for (; *code; code++) {
        if (*code == '7') {
            g_array_append_val(generator->digits, generator->text->len);
            g_array_append_val(generator->owners, owner);
        }
        g_string_append(generator->text, *code == '\n' ? generator->newline : (char[]){*code, 0});
    }
    g_string_append(generator->text, generator->newline);
}

static void add_block(Generator *generator, int depth, guint owner) {
    GRand *random = generator->random;
    add_line(generator, depth, "pass", owner);
    for (int left = g_rand_int_range(random, 0, 5); left > 0; left--) {
        int kind = depth < 4 ? g_rand_int_range(random, 0, 4) : 0;
        if (kind <= 1) {
            add_line(generator, depth,
                     PICK(random, "x = 7", "x = '''\ndef no(): 7\n'''", "x = (\n7)", "x = \\\n7",
                          "x = '\\'#(' * 7", "default = {7: lambda: 7}", "classes = 7 # (\n"),
                     owner);
        } else if (kind == 2) {
            add_line(generator, depth, PICK(random, "class C(B[7]):", "if x == 7:"), owner);
            add_block(generator, depth + 1, owner);
        } else {
            if (g_rand_boolean(random))
                add_line(generator, depth, "@wrap(\n7)", owner);
            add_line(generator, depth, PICK(random, "def f(a: int = 7):", "async def g(\na=7\n):"),
                     owner);
            add_block(generator, depth + 1, FIRST_FUNCTION + generator->functions++);
        }
    }
}

static uint64_t digest_at(const GArray *outline, guint place) {
    return g_array_index(outline, OutlinePart, place).digest;
}

static void an_edit_changes_only_the_part_that_it_lies_in(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(18);
    for (int round = 0; round < 300; round++) {
        g_autoptr(GString) text = g_string_new(PICK(random, "", "\xef\xbb\xbf"));
        g_autoptr(GArray) digits = g_array_new(FALSE, FALSE, sizeof(gsize));
        g_autoptr(GArray) owners = g_array_new(FALSE, FALSE, sizeof(guint));
        Generator generator = {
            random, text,  PICK(random, "    ", "\t", " "), PICK(random, "\n", "\r\n"), 0,
            digits, owners};
        add_block(&generator, 0, PART_OUTSIDE);
        g_autoptr(GArray) before = outline_new(text->str, text->len);
        assert_int_equal(before->len, FIRST_FUNCTION + generator.functions);
        for (guint i = 0; i < digits->len; i++) {
            char *digit = text->str + g_array_index(digits, gsize, i);
            *digit = '8';
            g_autoptr(GArray) after = outline_new(text->str, text->len);
            *digit = '7';
            for (guint place = 0; place < before->len; place++)
                assert_int_equal(digest_at(before, place) != digest_at(after, place),
                                 place == g_array_index(owners, guint, i));
        }
    }
}

static GArray *outline_of(const char *text) {
    return outline_new(text, strlen(text));
}

static void becoming_a_generator_shows_outside_the_function(void **state) {
    g_autoptr(GArray) plain = outline_of("def f():\n    return 1\n");
    g_autoptr(GArray) generator = outline_of("def f():\n    yield 1\n");
    assert_true(digest_at(plain, PART_OUTSIDE) != digest_at(generator, PART_OUTSIDE));
}

static void a_function_is_found_by_its_decorators_line(void **state) {
    g_autoptr(GArray) outline = outline_of("x = 1\n@a\n@b\ndef f():\n    pass\n");
    assert_int_equal(outline_function_at(outline, 1), 0);
    assert_int_equal(outline_function_at(outline, 2), FIRST_FUNCTION);
    assert_int_equal(outline_function_at(outline, 5), 0);
}

static void what_is_not_python_is_refused(void **state) {
    const char *texts[] = {"x = (\n", "x = )\n", "x = 'a\n'", "x = '''", "def f()\n", "a\rb"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_null(outline_of(texts[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_changes_only_the_part_that_it_lies_in),
        cmocka_unit_test(becoming_a_generator_shows_outside_the_function),
        cmocka_unit_test(a_function_is_found_by_its_decorators_line),
        cmocka_unit_test(what_is_not_python_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
