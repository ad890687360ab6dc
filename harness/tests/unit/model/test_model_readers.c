/* Seeded properties of the four readers, on bytes that the tests write themselves. */
#include "base/array.h"
#include "model/info.h"
#include "model/legacy.h"
#include "model/param_diff.h"
#include "model/params.h"
#include "tests/unit/testing.h"

#include <math.h>

#define PIR_HEAD "{\"base_code\":{\"magic\":\"pir\",\"version\":1},\"program\":"

typedef bool Reader(const char *bytes, size_t size, GError **error);

static bool read_legacy(const char *bytes, size_t size, GError **error) {
    g_autoptr(Graph) graph = legacy_parse(bytes, size, error);
    return graph;
}

static bool read_pir(const char *bytes, size_t size, GError **error) {
    g_autoptr(Graph) graph = pir_parse(bytes, size, error);
    return graph;
}

static bool read_info(const char *bytes, size_t size, GError **error) {
    g_autoptr(GHashTable) names = info_parse(bytes, size, error);
    return names;
}

static bool read_params(const char *bytes, size_t size, GError **error) {
    g_autoptr(FILE) file = fmemopen((void *)bytes, size, "r");
    g_autoptr(GPtrArray) tensors = tensors_new();
    return params_parse(file, size, tensors, error);
}

static const struct {
    const char *path;
    Reader *read;
    size_t whole_prefixes; /* those that end between two top-level fields or records */
} samples[] = {
    {"cases/models/paddle2/branch.pdmodel", read_legacy, 2},
    {"cases/models/pir/branch.json", read_pir, 0},
    {"cases/models/legacy/tiny.pdiparams.info", read_info, 0},
    {"cases/models/pir/mixed.pdiparams", read_params, 2},
};

static void assert_refused(Reader *read, const char *bytes, size_t size, const char *cause) {
    g_autoptr(GError) error = NULL;
    assert_false(read(bytes, size, &error));
    if (!strstr(error->message, cause))
        assert_string_equal(error->message, cause);
}

static void test_every_truncation_is_called_one(void **state) {
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autofree char *bytes = NULL;
        size_t size;
        assert_true(g_file_get_contents(samples[i].path, &bytes, &size, NULL));
        size_t accepted = 0;
        for (size_t length = 1; length < size - (bytes[size - 1] == '\n'); length++) {
            g_autofree char *cut = g_memdup2(bytes, length);
            g_autoptr(GError) error = NULL;
            if (samples[i].read(cut, length, &error))
                accepted++;
            else
                assert_non_null(strstr(error->message, "is cut short"));
        }
        assert_int_equal(accepted, samples[i].whole_prefixes);
    }
}

static void test_damage_gives_a_result_or_an_error(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autofree char *bytes = NULL;
        size_t size;
        assert_true(g_file_get_contents(samples[i].path, &bytes, &size, NULL));
        for (int round = 0; round < 500; round++) {
            g_autofree char *damaged = g_memdup2(bytes, size);
            for (int flips = g_rand_int_range(random, 1, 4); flips > 0; flips--)
                damaged[g_rand_int_range(random, 0, (int)size)] = (char)g_rand_int(random);
            g_autoptr(GError) error = NULL;
            bool read = samples[i].read(damaged, size, &error);
            assert_int_equal(read, error == NULL);
        }
    }
}

static GString *repeated(const char *head, const char *item, size_t item_size, size_t count) {
    GString *bytes = g_string_new(head);
    while (count-- > 0)
        g_string_append_len(bytes, item, (gssize)item_size);
    return bytes;
}

static void test_parsers_stop_at_their_budget(void **state) {
    g_autoptr(GString) objects = repeated("[", "{},", 3, 1000000);
    assert_refused(read_pir, objects->str, objects->len, "MiB of memory");
    /* Each repeat of the version map makes protobuf-c copy all the entries so far. */
    g_autoptr(GString) maps = repeated("", "\x2a\x08\x0a\x06\x0a\x00\x12\x02\x08\x01", 10, 200000);
    assert_refused(read_legacy, maps->str, maps->len, "MiB of memory");
}

static void test_padded_field_zero_is_damage(void **state) {
    assert_true(read_legacy("\x0a\x04\x08\x00\x10\x00", 6, NULL));
    assert_refused(read_legacy, "\x0a\x07\x08\x00\x10\x00\x82\x00\x00", 9, "is damaged");
}

static GString *nested_pir(size_t depth) {
    static const char open[] = "{\"#\":\"1.if\",\"regions\":[{\"blocks\":[{\"args\":[{}],\"ops\":[";
    GString *json = repeated(PIR_HEAD, open, strlen(open), depth + 1);
    g_autoptr(GString) close = repeated("", "]}]}]}", 6, depth + 1);
    return g_string_append_c(g_string_append(json, close->str), '}');
}

static void test_nesting_is_counted_up_to_its_limit(void **state) {
    g_autoptr(GString) deepest = nested_pir(MAX_NESTING);
    g_autoptr(Graph) graph = pir_parse(deepest->str, deepest->len, NULL);
    assert_int_equal(graph->blocks, MAX_NESTING + 1);
    assert_int_equal(graph_op_count(graph, "pd_op.if"), MAX_NESTING);
    g_autoptr(GString) deeper = nested_pir(MAX_NESTING + 1);
    assert_refused(read_pir, deeper->str, deeper->len, "deeper than the limit of 100");
    g_autoptr(GString) absurd = nested_pir(100000);
    assert_refused(read_pir, absurd->str, absurd->len, "nests too deeply");
}

static void append_random_record(GString *file, GPtrArray *expected, GRand *random) {
    Tensor *tensor = tensors_add(expected, "");
    tensor->dtype = &dtypes[g_rand_int_range(random, 0, 17)];
    tensor->rank = g_rand_int_range(random, 0, 5);
    tensor->bytes = tensor->dtype->size;
    for (size_t i = 0; i < tensor->rank; i++) {
        tensor->dims[i] = g_rand_int_range(random, 0, 5);
        tensor->bytes *= tensor->dims[i];
    }
    uint64_t levels = g_rand_int_range(random, 0, 3);
    g_string_append_len(g_string_append_len(file, "\0\0\0\0", 4), (char *)&levels, sizeof levels);
    while (levels-- > 0)
        g_string_append_len(file, "\x08\0\0\0\0\0\0\0offsets!", 16);
    char header[] = {0, 0, 0, 0, (char)(2 + 2 * tensor->rank),
                     0, 0, 0, 8, (char)tensor->dtype->var_type};
    g_string_append_len(file, header, sizeof header);
    for (size_t i = 0; i < tensor->rank; i++)
        g_string_append_c(g_string_append_c(file, 0x10), (char)tensor->dims[i]);
    tensor->offset = file->len;
    for (uint64_t i = 0; i < tensor->bytes; i++)
        g_string_append_c(file, (char)g_rand_int(random));
}

static void test_random_records_are_found_where_they_were_put(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autoptr(GString) bytes = g_string_new(NULL);
    g_autoptr(GPtrArray) expected = tensors_new();
    for (int i = 0; i < 500; i++)
        append_random_record(bytes, expected, random);
    g_autoptr(FILE) file = fmemopen(bytes->str, bytes->len, "r");
    g_autoptr(GPtrArray) found = tensors_new();
    assert_true(params_parse(file, bytes->len, found, NULL));
    assert_int_equal(found->len, expected->len);
    for (guint i = 0; i < found->len; i++) {
        const Tensor *a = found->pdata[i];
        const Tensor *b = expected->pdata[i];
        assert_true(a->dtype == b->dtype && tensor_same_shape(a, b));
        assert_true(a->offset == b->offset && a->bytes == b->bytes);
    }
}

static void test_pickle_that_would_call_a_function_is_refused(void **state) {
    static const char pickle[] = "\x80\x02"
                                 "cbuiltins\nprint\n)R.";
    assert_refused(read_info, pickle, strlen(pickle), "opcode 0x63 at byte 2");
}

static void test_narrow_reals_decode(void **state) {
    static const struct {
        const char *dtype;
        uint16_t bits;
        double value;
    } cases[] = {
        {"float16", 0x7bff, 65504},     {"float16", 0x0001, 0x1p-24},
        {"float16", 0xfc00, -INFINITY}, {"bfloat16", 0xc049, -3.140625},
        {"float8_e4m3fn", 0x7e, 448},   {"float8_e4m3fn", 0x01, 0x1p-9},
        {"float8_e5m2", 0x7b, 57344},   {"float8_e5m2", 0x7c, INFINITY},
        {"int8", 0x80, -128},           {"uint16", 0xffff, 65535},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_true(dtype_decode(dtype_named(cases[i].dtype), &cases[i].bits).real ==
                    cases[i].value);
    assert_true(isnan(dtype_decode(dtype_named("float8_e4m3fn"), "\x7f").real));
}

static GPtrArray *named(const char *names) {
    GPtrArray *tensors = tensors_new();
    g_auto(GStrv) words = g_strsplit(names, " ", -1);
    for (char **word = words; *word; word++)
        tensors_add(tensors, *word);
    return tensors;
}

static void test_names_pair_through_suffixes(void **state) {
    static const char *const cases[][3] = {
        {"fc_0.w_0 fc_0.w_1", "fc_0.w_1_0 fc_0.w_0_0", "fc_0.w_0_0 fc_0.w_1_0"},
        {"fc_0.w_0_1", "fc_0.w_0_deepcopy_12", "fc_0.w_0_deepcopy_12"},
        {"fc_0.w_0.load_0", "fc_0.w_0", "fc_0.w_0"},
        {"weight bias_0", "bias weight_3", "weight_3 bias"},
        {"fc_0.w_0", "fc_0.w_1", "-"},
        {"fc_0.w_0", "fc_0.w_0_0 fc_0.w_0_1", "-"},
        {"w w_0", "w_0", "- w_0"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GPtrArray) left = named(cases[i][0]);
        g_autoptr(GPtrArray) right = named(cases[i][1]);
        g_autoptr(GHashTable) partners = pair_by_name(left, right);
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        EACH (const Tensor, tensor, left) {
            const Tensor *partner = g_hash_table_lookup(partners, tensor);
            g_ptr_array_add(names, partner ? partner->name : "-");
        }
        g_autofree char *found = array_join(names, " ");
        assert_string_equal(found, cases[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest model_readers[] = {
        cmocka_unit_test(test_every_truncation_is_called_one),
        cmocka_unit_test(test_damage_gives_a_result_or_an_error),
        cmocka_unit_test(test_parsers_stop_at_their_budget),
        cmocka_unit_test(test_padded_field_zero_is_damage),
        cmocka_unit_test(test_nesting_is_counted_up_to_its_limit),
        cmocka_unit_test(test_random_records_are_found_where_they_were_put),
        cmocka_unit_test(test_pickle_that_would_call_a_function_is_refused),
        cmocka_unit_test(test_narrow_reals_decode),
        cmocka_unit_test(test_names_pair_through_suffixes),
    };
    return cmocka_run_group_tests(model_readers, NULL, NULL);
}
