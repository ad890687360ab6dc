#include "base/text.h"
#include "tests/unit/testing.h"

static GString *random_bytes(GRand *random) {
    static const char awkward[] = "\0\n\t\x1b\x7f\x80\xc3\xa9\xef\xbf\xbf\xed\xa0'\"\\$ a";
    GString *bytes = g_string_new(NULL);
    for (int left = g_rand_int_range(random, 0, 24); left > 0; left--)
        g_string_append_c(bytes, awkward[g_rand_int_range(random, 0, sizeof awkward - 1)]);
    return bytes;
}

static void any_bytes_become_printable(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 5000; round++) {
        g_autoptr(GString) bytes = random_bytes(random);
        g_autofree char *text = text_printable(bytes->str, (gssize)bytes->len);
        assert_true(g_utf8_validate(text, -1, NULL));
        assert_null(strpbrk(text, "\x1b\x7f"));
        assert_null(strstr(text, "\xef\xbf\xbf"));
        g_autofree char *again = text_printable(text, -1);
        assert_string_equal(again, text);
        g_autofree char *clipped = text_clip(text, 7);
        assert_true(g_utf8_validate(clipped, -1, NULL));
    }
}

static void shell_words_come_back_from_bash(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(GString) script = g_string_new("printf '%s|'");
    g_autoptr(GString) expected = g_string_new(NULL);
    for (int round = 0; round < 500; round++) {
        g_autoptr(GString) bytes = random_bytes(random);
        g_autofree char *word = text_shell_word(bytes->str);
        g_string_append_printf(script, " %s", word);
        g_string_append_printf(expected, "%s|", bytes->str);
    }
    g_autofree char *output = NULL;
    assert_true(g_spawn_sync(NULL, (char *[]){"bash", "-c", script->str, NULL}, NULL,
                             G_SPAWN_SEARCH_PATH, NULL, NULL, &output, NULL, NULL, NULL));
    assert_string_equal(output, expected->str);
}

/* It is LeakSanitizer that has to be content. */
static void many_interned_texts_are_no_leak(void **state) {
    for (int number = 0; number < 10000; number++)
        assert_ptr_equal(text_interned("%d", number), text_interned("%d", number));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_bytes_become_printable),
        cmocka_unit_test(shell_words_come_back_from_bash),
        cmocka_unit_test(many_interned_texts_are_no_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
