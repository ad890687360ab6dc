/* cmocka, and what tests in several folders share. */
#pragma once

#include <glib.h>
#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

/* cmocka has a print_error too. */
#define print_error cmocka_own_print_error
#include <cmocka.h>
#undef print_error

/* cmocka's fail() would hide ours, and its fail_msg() needs that. */
#undef fail
#undef fail_msg
#define fail_msg(...) assert_string_equal(g_strdup_printf(__VA_ARGS__), "")

#define PICK(random, ...)                                                                          \
    pick_from(random, (const char *[]){__VA_ARGS__},                                               \
              sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))

static inline const char *pick_from(GRand *random, const char *const *choices, size_t count) {
    return choices[g_rand_int_range(random, 0, (int)count)];
}

static inline void assert_holds(const char *text, const char *part) {
    if (!strstr(text, part))
        assert_string_equal(text, part);
}
