#include "compare/numbers.h"
#include "tests/unit/testing.h"

#include <math.h>

static Difference compare(const char *dtype, const void *values, const void *reference,
                          size_t count, Tolerance tolerance) {
    Difference difference = {0};
    numbers_compare(&difference, (Elements){dtype_named(dtype), values},
                    (Elements){dtype_named(dtype), reference}, count, tolerance);
    return difference;
}

static void the_tolerance_is_a_bound_on_the_reference(void **state) {
    static const struct {
        double value, reference;
        Tolerance tolerance;
        int differing;
    } rows[] = {
        {10, 8, {0, 0.25}, 0},    {10.01, 8, {0, 0.25}, 1},     {8, 10.5, {0, 0.25}, 0},
        {-10, -8, {0, 0.25}, 0},  {0.5, 0, {0.5, 0}, 0},        {0.51, 0, {0.5, 0}, 1},
        {11, 8, {1, 0.25}, 0},    {NAN, NAN, {0}, 0},           {NAN, 1, {1e300, 1e300}, 1},
        {1, INFINITY, {1, 1}, 1}, {INFINITY, INFINITY, {0}, 0}, {-INFINITY, INFINITY, {1, 1}, 1},
        {-0.0, 0.0, {0}, 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        assert_int_equal(
            compare("float64", &rows[i].value, &rows[i].reference, 1, rows[i].tolerance).differing,
            rows[i].differing);
    assert_int_equal(
        compare("complex64", (float[]){3, 4}, (float[]){0, 0}, 1, (Tolerance){4.9}).differing, 1);
    assert_int_equal(
        compare("uint64", (uint64_t[]){UINT64_MAX}, (uint64_t[]){UINT64_MAX - 1}, 1, (Tolerance){0})
            .differing,
        1);
}

static void the_worst_element_is_one_beyond_the_tolerance(void **state) {
    Difference found = compare("float32", (float[]){1010, 2, 4, 2}, (float[]){1000, 1, 1, 1}, 4,
                               (Tolerance){0, 0.1});
    assert_true(found.compared == 4 && found.differing == 3);
    assert_true(found.largest == 10 && found.largest_at == 0);
    assert_true(found.worst == 3 && found.worst_at == 2);
}

static void narrow_floats_are_read_as_numbers(void **state) {
    static const struct {
        const char *dtype;
        uint16_t bits;
        double number;
    } rows[] = {
        {"bfloat16", 0x3f80, 1},         {"bfloat16", 0xc080, -4},
        {"bfloat16", 0x7f80, INFINITY},  {"float16", 0x3e00, 1.5},
        {"float16", 0x0001, 0x1p-24},    {"float16", 0x7e00, NAN},
        {"float8_e4m3fn", 0x7e, 448},    {"float8_e4m3fn", 0x7f, NAN},
        {"float8_e4m3fn", 0xb8, -1},     {"float8_e5m2", 0x7b, 57344},
        {"float8_e5m2", 0x7c, INFINITY}, {"int8", 0xff, -1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        long double number = dtype_decode(dtype_named(rows[i].dtype), &rows[i].bits).real;
        assert_true(isnan(rows[i].number) ? isnan(number) : number == rows[i].number);
    }
}

static void equal_bytes_of_two_dtypes_are_different_numbers(void **state) {
    const float one = 1;
    Difference difference = {0};
    numbers_compare(&difference, (Elements){dtype_named("float32"), (const void *)&one},
                    (Elements){dtype_named("int32"), (const void *)&one}, 1, (Tolerance){0});
    assert_int_equal(difference.differing, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tolerance_is_a_bound_on_the_reference),
        cmocka_unit_test(the_worst_element_is_one_beyond_the_tolerance),
        cmocka_unit_test(narrow_floats_are_read_as_numbers),
        cmocka_unit_test(equal_bytes_of_two_dtypes_are_different_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
