/* One model, saved under each IR. The mode picks the format, and the reader must find the same. */
#include "model/elements.h"
#include "model/param_diff.h"

#include "../models/fixtures.h"

static void assert_elements(const Model *model, const char *name, const char *expected) {
    const Tensor *param = model_param(model, name);
    assert_non_null(param);
    g_autoptr(ElementReader) reader = element_reader_new(param, NULL);
    g_autoptr(GString) found = g_string_new(NULL);
    for (uint64_t at = 0; at < param->bytes; at += param->dtype->size) {
        char element[16];
        assert_true(element_reader_next(reader, element, 1, NULL));
        g_string_append_printf(found, "%s%.15Lg", at ? " " : "",
                               dtype_decode(param->dtype, element).real);
    }
    assert_string_equal(found->str, expected);
}

static void test_suffix_follows_the_mode(void **state) {
    g_autoptr(Model) model = open_in_mode("tiny");
    bool pir = mode_format() == FORMAT_PIR;
    assert_int_equal(model->graph->format, mode_format());
    assert_true(g_str_has_suffix(model->path, pir ? "tiny.json" : "tiny.pdmodel"));
    assert_int_equal(model->graph->version, pir ? 4 : 3003001);
}

static void test_prefix_of_the_other_mode_is_refused(void **state) {
    bool pir = mode_format() == FORMAT_PIR;
    ModelQuery query = {CHOOSE_REQUIRE, mode_format()};
    g_autoptr(GError) error = NULL;
    assert_null(model_open(pir ? "../models/legacy/tiny" : "../models/pir/tiny", &query, &error));
    assert_non_null(strstr(error->message, pir ? "has no pir graph" : "has no legacy graph"));
}

static void test_inputs_and_outputs(void **state) {
    g_autoptr(Model) model = open_in_mode("tiny");
    assert_int_equal(model->graph->inputs->len, 1);
    assert_int_equal(model->graph->outputs->len, 1);
    assert_tensor(model->graph->inputs->pdata[0], "x", "float32 [-1, 3]");
    assert_tensor(model->graph->outputs->pdata[0],
                  mode_format() == FORMAT_PIR ? "fetch_name_0" : "leaky_relu_0.tmp_0",
                  "float32 [-1, 2]");
}

static void test_ops_are_named_by_dialect(void **state) {
    g_autoptr(Model) model = open_in_mode("tiny");
    bool pir = mode_format() == FORMAT_PIR;
    assert_int_equal(graph_op_count(model->graph, pir ? "pd_op.matmul" : "matmul_v2"), 1);
    assert_int_equal(graph_op_count(model->graph, pir ? "pd_op.add" : "elementwise_add"), 2);
    assert_int_equal(graph_op_count(model->graph, "builtin.parameter"), pir ? 2 : 0);
}

static void test_parameter_values(void **state) {
    g_autoptr(Model) model = open_in_mode("tiny");
    assert_elements(model, "linear_0.w_0", "-0.5 -0.25 0 0.25 0.5 0.75");
    assert_elements(model, "linear_0.b_0", "1 1.25");
}

static void test_parameters_are_stored_in_name_order(void **state) {
    g_autoptr(Model) model = open_in_mode("mixed");
    assert_int_equal(model->stored->len, 3);
    assert_tensor(model->stored->pdata[0], "Z", "float16 [2]");
    assert_tensor(model->stored->pdata[1], "w_10", "int64 [2]");
    assert_tensor(model->stored->pdata[2], "w_2", "float64 [2]");
    assert_elements(model, "Z", "-1.5 -1.5");
    assert_elements(model, "w_10", "7 7");
}

static void test_only_legacy_keeps_structured_names(void **state) {
    g_autoptr(Model) model = open_in_mode("tiny");
    const Tensor *weight = model_param(model, "fc.weight");
    if (mode_format() == FORMAT_PIR)
        assert_null(weight);
    else
        assert_tensor(weight, "linear_0.w_0", "float32 [3, 2]");
}

static void test_dtype_numbers_follow_the_mode(void **state) {
    g_autoptr(Model) model = open_in_mode("mixed");
    bool pir = mode_format() == FORMAT_PIR;
    assert_int_equal(dtype_number(model_param(model, "Z")->dtype, mode_format()), pir ? 15 : 4);
    assert_int_equal(dtype_number(model_param(model, "w_10")->dtype, mode_format()), pir ? 9 : 3);
    assert_int_equal(dtype_number(model_param(model, "w_2")->dtype, mode_format()), pir ? 11 : 6);
    assert_string_equal(dtype_numbered(mode_format(), 5)->name, pir ? "int16" : "float32");
}

static void test_parameters_equal_those_of_paddle_2(void **state) {
    g_autoptr(Model) model = open_in_mode("tiny");
    g_autoptr(Model) old = open_saved("paddle2", "tiny");
    g_autoptr(GPtrArray) differences =
        tensors_compare(old->stored, model->stored, (Tolerance){0}, NULL);
    assert_int_equal(differences->len, 2);
    EACH (const ParamDifference, difference, differences)
        assert_int_equal(difference->change, PARAM_NONE);
}

static void test_parameters_of_another_model_are_noticed(void **state) {
    g_autofree char *prefix = g_strdup_printf("../models/%s/tiny", format_name(mode_format()));
    ModelQuery query = {.params_filename = "mixed.pdiparams"};
    g_autoptr(Model) model = model_open(prefix, &query, NULL);
    assert_non_null(strstr(model->mismatch, "the graph has 2 parameters but"));
    assert_false(loads(model, PADDLE_3_3, mode_format() == FORMAT_PIR, LOADER_PREDICTOR));
}

static void test_nested_blocks_are_counted(void **state) {
    bool pir = mode_format() == FORMAT_PIR;
    g_autoptr(Model) model = open_saved(pir ? "pir" : "paddle2", "branch");
    assert_int_equal(model->graph->blocks, 3);
    assert_int_equal(graph_op_count(model->graph, pir ? "pd_op.assign_value_" : "assign_value"), 2);
    assert_int_equal(model->graph->nonfinite, pir ? 2 : 0);
}

static void test_only_the_predictor_crosses_modes(void **state) {
    g_autoptr(Model) model = open_in_mode("tiny");
    bool pir = mode_format() == FORMAT_PIR;
    assert_true(loads(model, PADDLE_3_3, pir, LOADER_JIT_LOAD));
    assert_false(loads(model, PADDLE_3_3, !pir, LOADER_JIT_LOAD));
    assert_true(loads(model, PADDLE_3_3, !pir, LOADER_PREDICTOR));
}

static void test_leaky_relu_needs_the_newest_reader(void **state) {
    g_autoptr(Model) with = open_in_mode("tiny");
    g_autoptr(Model) without = open_in_mode("mixed");
    assert_int_equal(loads(with, PADDLE_3_2, true, LOADER_PREDICTOR), mode_format() != FORMAT_PIR);
    assert_true(loads(without, PADDLE_3_0, true, LOADER_PREDICTOR));
}

int main(void) {
    const struct CMUnitTest readers[] = {
        cmocka_unit_test(test_suffix_follows_the_mode),
        cmocka_unit_test(test_prefix_of_the_other_mode_is_refused),
        cmocka_unit_test(test_inputs_and_outputs),
        cmocka_unit_test(test_ops_are_named_by_dialect),
        cmocka_unit_test(test_parameter_values),
        cmocka_unit_test(test_parameters_are_stored_in_name_order),
        cmocka_unit_test(test_only_legacy_keeps_structured_names),
        cmocka_unit_test(test_dtype_numbers_follow_the_mode),
        cmocka_unit_test(test_parameters_equal_those_of_paddle_2),
        cmocka_unit_test(test_parameters_of_another_model_are_noticed),
        cmocka_unit_test(test_nested_blocks_are_counted),
        cmocka_unit_test(test_only_the_predictor_crosses_modes),
        cmocka_unit_test(test_leaky_relu_needs_the_newest_reader),
    };
    return cmocka_run_group_tests(readers, NULL, NULL);
}
