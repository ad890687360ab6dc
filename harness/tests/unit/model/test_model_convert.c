/* Seeded properties of the converter. The end-to-end tests compare it with Paddle's. */
#include "model/constants.h"
#include "model/convert.h"
#include "tests/unit/testing.h"

#include <math.h>

enum { MAX_VALUES = 8 };

/* A graph of one op that holds the numbers as Scalars. */
static Graph *graph_with(const char *type, const Dtype *dtype, const Number *numbers,
                         size_t count) {
    Pb__Scalar scalars[MAX_VALUES];
    Pb__Scalar *pointers[MAX_VALUES];
    Pb__Pair pairs[MAX_VALUES];
    for (size_t i = 0; i < count; i++) {
        Pb__Scalar *scalar = pointers[i] = &scalars[i];
        pb__scalar__init(scalar);
        pairs[i] = (Pb__Pair){PROTOBUF_C_MESSAGE_INIT(&pb__pair__descriptor), numbers[i].real,
                              numbers[i].imaginary};
        bool whole = dtype->kind < DTYPE_REAL && fabsl(numbers[i].real) < 0x1p63;
        scalar->kind = numbers[i].imaginary ? PB__SCALAR__KIND__PAIR
                       : whole              ? PB__SCALAR__KIND__INTEGER
                                            : PB__SCALAR__KIND__REAL;
        scalar->pair = &pairs[i];
        scalar->has_integer = true;
        scalar->integer = whole ? (int64_t)numbers[i].real : 0;
        scalar->has_real = true;
        scalar->real = (double)numbers[i].real;
    }
    Pb__Attribute values = {PROTOBUF_C_MESSAGE_INIT(&pb__attribute__descriptor), "values",
                            PB__ATTRIBUTE_TYPE__SCALARS, .n_scalars = count, .scalars = pointers};
    Pb__Attribute stated = {PROTOBUF_C_MESSAGE_INIT(&pb__attribute__descriptor), "dtype",
                            .has_integer = true, .integer = dtype->var_type};
    Pb__Op op = {PROTOBUF_C_MESSAGE_INIT(&pb__op__descriptor), .type = (char *)type,
                 .n_attributes = 2, .attributes = (Pb__Attribute *[]){&values, &stated}};
    Pb__Block block = {PROTOBUF_C_MESSAGE_INIT(&pb__block__descriptor), .n_ops = 1,
                       .ops = (Pb__Op *[]){&op}};
    Pb__Program program = {PROTOBUF_C_MESSAGE_INIT(&pb__program__descriptor), 1,
                           (Pb__Block *[]){&block}};
    g_autoptr(GBytes) bytes = legacy_serialize(&(Graph){.program = &program});
    return legacy_parse(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL);
}

static GBytes *convert(Graph *graph, ValueForm form) {
    Conversion done;
    assert_true(graph_convert(graph, form, false, &done, NULL));
    return legacy_serialize(graph);
}

static void assert_attribute(const Graph *graph, const char *name, const Number *numbers,
                             size_t count) {
    const Pb__Op *op = graph->program->blocks[0]->ops[0];
    assert_int_equal(constants_count(op, name), count);
    for (size_t i = 0; i < count; i++) {
        long double found = constants_element(legacy_attribute(op, name), i).real;
        assert_true(found == numbers[i].real || (isnan(found) && isnan(numbers[i].real)));
    }
}

static void check_round_trip(const ValueOp *kind, const Dtype *dtype, GRand *random) {
    /* Any bit pattern of the dtype, less what only --allow-lossy lets through. */
    const Dtype *source = dtype == dtype_named("uint64") ? dtype_named("uint32") : dtype;
    if (kind->assigns && dtype == dtype_named("float64"))
        source = dtype_named("float32");
    Number numbers[MAX_VALUES];
    size_t count = g_rand_int_range(random, 0, MAX_VALUES + 1);
    for (size_t i = 0; i < count; i++)
        numbers[i] = dtype_decode(source, (guint32[]){g_rand_int(random), g_rand_int(random)});
    g_autoptr(Graph) graph = graph_with(kind->type, dtype, numbers, count);

    g_autoptr(GBytes) down = convert(graph, FORM_NO_SCALAR);
    assert_false(constants_declared_scalar(graph, kind));
    assert_null(legacy_attribute(graph->program->blocks[0]->ops[0], "values"));
    assert_attribute(graph, constants_list_for(kind, dtype, true)->name, numbers, count);
    g_autoptr(GBytes) down_again = convert(graph, FORM_NO_SCALAR);
    assert_true(g_bytes_equal(down, down_again));

    g_autoptr(GBytes) up = convert(graph, FORM_SCALAR);
    assert_true(constants_declared_scalar(graph, kind));
    assert_null(constants_filled_list(graph->program->blocks[0]->ops[0]));
    assert_attribute(graph, "values", numbers, count);
    g_autoptr(GBytes) up_again = convert(graph, FORM_SCALAR);
    assert_true(g_bytes_equal(up, up_again));
}

static void test_values_survive_both_directions_and_repeats(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(11);
    for (const ValueOp *kind = value_ops; kind->type; kind++)
        for (const Dtype *dtype = dtypes; dtype->name; dtype++)
            for (int round = 0; round < 30 && dtype->kind != DTYPE_COMPLEX; round++)
                check_round_trip(kind, dtype, random);
}

static void test_each_loss_is_refused_unless_allowed(void **state) {
    static const struct {
        const char *type, *dtype;
        Number number;
        const char *cause, *list;
        Number kept;
    } cases[] = {
        {"assign_value", "float64", {0.1}, "would become float32", "fp32_values", {0.1F}},
        {"assign_value", "complex64", {1, 2}, "only its real parts", "fp32_values", {1}},
        {"set_value", "complex128", {0.1, 2}, "only its real parts", "fp64_values", {0.1}},
        {"set_value", "float32", {1, 2}, "imaginary part", "fp32_values", {1}},
        {"set_value", "int32", {0x1p40}, "does not fit", "int32_values", {INT32_MAX}},
        {"set_value", "int64", {NAN}, "does not fit", "int64_values", {0}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        for (int allowed = 0; allowed <= 1; allowed++) {
            g_autoptr(Graph) graph =
                graph_with(cases[i].type, dtype_named(cases[i].dtype), &cases[i].number, 1);
            g_autoptr(GError) error = NULL;
            Conversion done;
            assert_int_equal(graph_convert(graph, FORM_NO_SCALAR, allowed, &done, &error), allowed);
            assert_int_equal(done.lossy, 1);
            if (allowed)
                assert_attribute(graph, cases[i].list, &cases[i].kept, 1);
            else
                assert_non_null(strstr(error->message, cases[i].cause));
        }
    }
}

int main(void) {
    const struct CMUnitTest model_convert[] = {
        cmocka_unit_test(test_values_survive_both_directions_and_repeats),
        cmocka_unit_test(test_each_loss_is_refused_unless_allowed),
    };
    return cmocka_run_group_tests(model_convert, NULL, NULL);
}
