#include "runner/process/capture.h"
#include "tests/unit/testing.h"

static void a_log_keeps_its_head_and_tail(void **state) {
    Capture capture = {0};
    g_autofree char *filler = g_strnfill(100000, '.');
    capture_add(&capture, "head", 4);
    for (int i = 0; i < 50; i++)
        capture_add(&capture, filler, 100000);
    capture_add(&capture, "tail", 4);
    g_autoptr(GString) log = capture_take(&capture);
    assert_true(g_str_has_prefix(log->str, "head") && g_str_has_suffix(log->str, "tail"));
    g_autofree char *count = g_strdup_printf(" %d bytes", 5000008 - CAPTURE_HEAD - CAPTURE_TAIL);
    assert_non_null(strstr(log->str, count));
    g_autoptr(GString) next = capture_take(&capture);
    assert_int_equal(next->len, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_log_keeps_its_head_and_tail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
