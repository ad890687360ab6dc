/* Constants of legacy programs, moved between typed lists and Scalars. */
#include "model/constants.h"
#include "model/convert.h"

#include "../models/fixtures.h"

/* The graph after a conversion, as a reader of the written file gets it. */
static Graph *converted(Graph *graph, ValueForm form, bool allow_lossy) {
    Conversion done;
    assert_true(graph_convert(graph, form, allow_lossy, &done, NULL));
    g_autoptr(GBytes) bytes = legacy_serialize(graph);
    return legacy_parse(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL);
}

/* `expected` is each filled list of each op of the type, as in "values: 1 2; values: 3". */
static void assert_constants(const Graph *graph, const char *type, const char *expected) {
    g_autoptr(GString) found = g_string_new(NULL);
    g_autoptr(GPtrArray) ops = legacy_ops(graph);
    EACH (const Pb__Op, op, ops) {
        for (size_t i = 0; g_str_equal(op->type, type) && i < op->n_attributes; i++) {
            const Pb__Attribute *list = op->attributes[i];
            size_t count =
                g_str_has_suffix(list->name, "values") ? constants_count(op, list->name) : 0;
            if (count)
                g_string_append_printf(found, "%s%s:", found->len ? "; " : "", list->name);
            for (size_t j = 0; j < count; j++)
                g_string_append_printf(found, " %.9Lg", constants_element(list, j).real);
        }
    }
    assert_string_equal(found->str, expected);
}

static void test_op_version_tells_the_form(void **state) {
    g_autoptr(Model) old = open_saved("paddle2", "tiny");
    g_autoptr(Model) new = open_saved("legacy", "tiny");
    const ValueOp *assign_value = &value_ops[0];
    assert_false(constants_declared_scalar(old->graph, assign_value));
    assert_constants(old->graph, "assign_value", "fp32_values: 1.5 -2.25");
    assert_true(constants_declared_scalar(new->graph, assign_value));
    assert_constants(new->graph, "assign_value", "values: 1.5 -2.25");
}

static void test_scalars_go_to_the_list_of_the_dtype(void **state) {
    g_autoptr(Model) model = open_saved("legacy", "tiny");
    g_autoptr(Graph) graph = converted(model->graph, FORM_NO_SCALAR, false);
    assert_constants(graph, "assign_value", "fp32_values: 1.5 -2.25");
    assert_constants(graph, "set_value", "fp32_values: 7.5");
}

static void test_lists_become_scalars_in_sub_blocks(void **state) {
    g_autoptr(Model) model = open_saved("paddle2", "branch");
    g_autoptr(Graph) graph = converted(model->graph, FORM_SCALAR, false);
    assert_constants(graph, "assign_value", "values: inf nan; values: 3 -4");
    g_autoptr(Graph) back = converted(graph, FORM_NO_SCALAR, false);
    assert_constants(back, "assign_value", "fp32_values: inf nan; int32_values: 3 -4");
}

static void test_versions_are_stamped(void **state) {
    g_autoptr(Model) model = open_saved("paddle2", "tiny");
    g_autoptr(Graph) down = converted(model->graph, FORM_NO_SCALAR, false);
    assert_int_equal(down->version, 2004002);
    assert_int_equal(legacy_op_version(down, "assign_value")->revision->number, 0);
    assert_int_equal(legacy_op_version(down, "set_value")->revision->number, 3);
    g_autoptr(Graph) up = converted(down, FORM_SCALAR, false);
    assert_int_equal(up->version, 3003001);
    assert_int_equal(legacy_op_version(up, "assign_value")->revision->number, 1);
    assert_int_equal(legacy_op_version(up, "set_value")->revision->number, 4);
}

static void test_float64_survives_the_upgrade(void **state) {
    g_autoptr(Model) model = open_saved("paddle2", "wide");
    assert_false(loads(model, PADDLE_3_3, mode_format() == FORMAT_PIR, LOADER_PREDICTOR));
    g_autoptr(Graph) graph = converted(model->graph, FORM_SCALAR, false);
    assert_constants(graph, "assign_value", "values: 0.1 1e+300");
    assert_true(loads(model, PADDLE_3_3, mode_format() == FORMAT_PIR, LOADER_PREDICTOR));
}

static void test_narrowing_float64_needs_permission(void **state) {
    g_autoptr(Model) refused = open_saved("paddle2", "wide");
    g_autoptr(GError) error = NULL;
    Conversion done;
    assert_false(graph_convert(refused->graph, FORM_NO_SCALAR, false, &done, &error));
    assert_non_null(strstr(error->message, "would become float32 0.100000001"));
    g_autoptr(Model) allowed = open_saved("paddle2", "wide");
    g_autoptr(Graph) graph = converted(allowed->graph, FORM_NO_SCALAR, true);
    assert_constants(graph, "assign_value",
                     "fp32_values: 0.100000001 inf; fp64_values: 0.1 1e+300");
}

static void test_wrong_version_map_is_found_and_repaired(void **state) {
    g_autoptr(Model) model = open_saved("legacy", "tiny");
    legacy_op_version(model->graph, "set_value")->revision->number = 3;
    assert_false(loads(model, PADDLE_3_3, mode_format() == FORMAT_PIR, LOADER_PREDICTOR));
    g_autoptr(Graph) graph = converted(model->graph, FORM_SCALAR, false);
    assert_constants(graph, "set_value", "values: 7.5");
    assert_true(loads(model, PADDLE_3_3, mode_format() == FORMAT_PIR, LOADER_PREDICTOR));
}

static void test_downgrade_reaches_paddle_2(void **state) {
    g_autoptr(Model) model = open_saved("legacy", "tiny");
    bool pir = mode_format() == FORMAT_PIR;
    assert_false(loads(model, PADDLE_2_6, pir, LOADER_PREDICTOR));
    graph_free(converted(model->graph, FORM_NO_SCALAR, false));
    assert_true(loads(model, PADDLE_2_6, pir, LOADER_PREDICTOR));
    assert_int_equal(loads(model, PADDLE_2_6, pir, LOADER_JIT_LOAD), !pir);
}

static void test_fields_that_the_reader_ignores_are_kept(void **state) {
    g_autoptr(Model) model = open_saved("legacy", "mixed");
    g_autoptr(GBytes) written = legacy_serialize(model->graph);
    g_autoptr(Graph) again =
        legacy_parse(g_bytes_get_data(written, NULL), g_bytes_get_size(written), NULL);
    g_autofree char *saved = NULL;
    size_t size;
    assert_true(g_file_get_contents(model->path, &saved, &size, NULL));
    assert_int_equal(g_bytes_get_size(written), size);
    assert_int_equal(again->ops, 8);
}

int main(void) {
    const struct CMUnitTest converter[] = {
        cmocka_unit_test(test_op_version_tells_the_form),
        cmocka_unit_test(test_scalars_go_to_the_list_of_the_dtype),
        cmocka_unit_test(test_lists_become_scalars_in_sub_blocks),
        cmocka_unit_test(test_versions_are_stamped),
        cmocka_unit_test(test_float64_survives_the_upgrade),
        cmocka_unit_test(test_narrowing_float64_needs_permission),
        cmocka_unit_test(test_wrong_version_map_is_found_and_repaired),
        cmocka_unit_test(test_downgrade_reaches_paddle_2),
        cmocka_unit_test(test_fields_that_the_reader_ignores_are_kept),
    };
    return cmocka_run_group_tests(converter, NULL, NULL);
}
