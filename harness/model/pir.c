/* PIR JSON: regions hold blocks, blocks hold ops, and an op may hold regions. */
#include "base/json.h"
#include "model/content.h"
#include "model/graph.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *next;
    size_t left, budget;
} Source;

/* jansson's allocator takes no context. */
static size_t allocated;

static void *counting_malloc(size_t size) {
    enum { MALLOC_OVERHEAD = 16 };
    allocated += size + MALLOC_OVERHEAD;
    return malloc(size);
}

/* jansson's scanner does not survive a failed allocation, so the input ends instead. */
static size_t supply(void *buffer, size_t room, void *context) {
    Source *source = context;
    size_t count = allocated > source->budget ? 0 : MIN(room, source->left);
    memcpy(buffer, source->next, count);
    source->next += count;
    source->left -= count;
    return count;
}

static json_t *load_json(const char *bytes, size_t size, GError **error) {
    size_t bom = content_bom_length(bytes, size);
    Source source = {bytes + bom, size - bom, parse_budget(size)};
    json_error_t fault;
    allocated = 0;
    json_set_alloc_funcs(counting_malloc, free);
    /* Integers are read as reals because a uint64 attribute would overflow jansson's own. */
    json_t *root =
        json_load_callback(supply, &source, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault);
    json_set_alloc_funcs(malloc, free);
    if (root)
        return root;
    if (allocated > source.budget)
        return fail_over_budget(error, size);
    if (json_error_code(&fault) == json_error_stack_overflow)
        return fail_null(error, "nests too deeply to be a real model, at line %d, column %d",
                         fault.line, fault.column);
    if (json_error_code(&fault) == json_error_premature_end_of_input ||
        (size_t)fault.position + bom >= size)
        return fail_null(
            error, "is cut short: its JSON stops after %zu bytes; download or save it again", size);
    return fail_null(error, "is damaged at line %d, column %d: %s; download or save it again",
                     fault.line, fault.column, fault.text);
}

static bool malformed(GError **error, const Graph *graph, const char *what) {
    return fail(error, "is not valid PIR: %s, after %zu ops; save it again", what, graph->ops);
}

static bool read_integer(const json_t *number, int64_t *integer) {
    double value = json_number_value(number);
    if (!json_is_number(number) || value != trunc(value) || fabs(value) > 0x1p53)
        return false;
    *integer = (int64_t)value;
    return true;
}

/* The data of the named attribute in the op's list "A" or "OA". */
static const json_t *attribute(const json_t *op, const char *list, const char *name) {
    size_t i;
    const json_t *entry;
    json_array_foreach (json_object_get(op, list), i, entry)
        if (g_strcmp0(json_get_string(entry, "N"), name) == 0)
            return json_object_get(json_object_get(entry, "AT"), "D");
    return NULL;
}

/* NaN and the infinities are spelled out under "VD", in place of "D". */
static void count_nonfinite(Graph *graph, const json_t *value) {
    const char *spelled = json_get_string(value, "VD");
    graph->nonfinite += spelled != NULL;
    graph->nans += g_strcmp0(spelled, "NaN") == 0;
    size_t i;
    const json_t *element;
    json_array_foreach (json_object_get(value, "D"), i, element)
        count_nonfinite(graph, element);
}

static void read_attribute(Graph *graph, const char *type, const json_t *entry) {
    const json_t *value = json_object_get(entry, "AT");
    const char *name = json_get_string(entry, "N");
    count_nonfinite(graph, value);
    if (name && json_array_size(json_object_get(value, "D")))
        g_hash_table_add(graph->filled_lists, g_strdup_printf("%.100s %.100s", type, name));
}

static bool read_type(const Graph *graph, Tensor *tensor, const json_t *type, GError **error) {
    if (g_strcmp0(json_get_string(type, "#"), "0.t_dtensor") != 0)
        return true;
    const json_t *data = json_object_get(type, "D");
    const json_t *sizes = json_array_get(data, 1);
    tensor->dtype = dtype_in_pir_json(json_get_string(json_array_get(data, 0), "#"));
    int64_t dims[MAX_RANK];
    bool sound = json_is_array(sizes);
    for (size_t i = 0; i < MIN(json_array_size(sizes), MAX_RANK); i++)
        sound = sound && read_integer(json_array_get(sizes, i), &dims[i]);
    if (!sound)
        return malformed(error, graph, "a shape is not a list of integers");
    return tensor_set_dims(tensor, dims, json_array_size(sizes), error);
}

static bool declare(Graph *graph, GPtrArray *list, const json_t *name, const json_t *op,
                    GError **error) {
    if (!json_is_string(name))
        return malformed(error, graph, "a parameter, input or output has no name");
    Tensor *tensor = graph_add_tensor(graph, list, json_string_value(name), error);
    if (!tensor)
        return false;
    int64_t column = 0;
    read_integer(attribute(op, "A", "col"), &column);
    tensor->column = (int)column;
    const json_t *results = json_object_get(op, "O");
    const json_t *result = json_is_array(results) ? json_array_get(results, 0) : results;
    return read_type(graph, tensor, json_object_get(result, "TT"), error);
}

/* "1.matmul" is what Paddle's messages call "pd_op.matmul". */
static char *op_type(const char *code) {
    static const char *const dialects[] = {"builtin", "pd_op", "cf", "custom_op", "pd_dist"};
    if (g_str_equal(code, "p"))
        return g_strdup("builtin.parameter");
    size_t dialect = (size_t)g_ascii_digit_value(code[0]);
    if (dialect < G_N_ELEMENTS(dialects) && code[1] == '.')
        return g_strdup_printf("%s%.*s", dialects[dialect], MAX_NAME_BYTES, code + 1);
    return g_strndup(code, MIN(strlen(code), MAX_NAME_BYTES + 1));
}

static bool read_named_tensor(Graph *graph, const json_t *op, const char *code, GError **error) {
    enum { PARAMETER_NAME_AT = 3 };
    /* One that is not persistable, such as an LSTM's dropout state, is in no file. */
    const json_t *is_persistable = json_array_get(json_object_get(op, "OA"), 0);
    if (g_str_equal(code, "p") && json_is_number(is_persistable) &&
        json_number_value(is_persistable) == 0)
        return true;
    if (g_str_equal(code, "p"))
        return declare(graph, graph->params,
                       json_array_get(json_object_get(op, "A"), PARAMETER_NAME_AT), op, error);
    if (g_str_equal(code, "1.fetch"))
        return declare(graph, graph->outputs, attribute(op, "A", "name"), op, error);
    if (!g_str_equal(code, "1.data") && !g_str_equal(code, "1.feed"))
        return true;
    bool saved = g_str_equal(code, "1.data") &&
                 json_get_bool(json_array_get(attribute(op, "OA", "persistable"), 0), "D");
    return declare(graph, saved ? graph->params : graph->inputs, attribute(op, "A", "name"), op,
                   error);
}

static bool read_regions(Graph *graph, const json_t *owner, int depth, GError **error);

static bool read_op(Graph *graph, const json_t *op, int depth, GError **error) {
    const char *code = json_get_string(op, "#");
    if (!code)
        return malformed(error, graph, "an op has no type");
    g_autofree char *type = op_type(code);
    const json_t *results = json_object_get(op, "O");
    graph->vars += json_is_object(results) ? 1 : json_array_size(results);
    size_t i;
    const json_t *entry;
    json_array_foreach (json_object_get(op, "A"), i, entry)
        read_attribute(graph, type, entry);
    return read_named_tensor(graph, op, code, error) && graph_count_op(graph, type, error) &&
           (!json_object_get(op, "regions") || read_regions(graph, op, depth + 1, error));
}

static bool read_block(Graph *graph, const json_t *block, int depth, GError **error) {
    const json_t *ops = json_object_get(block, "ops");
    if (!json_is_array(ops))
        return malformed(error, graph, "a block has no list of ops");
    graph->blocks++;
    graph->vars += json_array_size(json_object_get(block, "args")) +
                   json_array_size(json_object_get(block, "kwargs"));
    size_t i;
    const json_t *op;
    json_array_foreach (ops, i, op)
        if (!read_op(graph, op, depth, error))
            return false;
    return true;
}

static bool read_regions(Graph *graph, const json_t *owner, int depth, GError **error) {
    if (depth > MAX_NESTING)
        return fail(error, "nests regions deeper than the limit of %d", MAX_NESTING);
    const json_t *regions = json_object_get(owner, "regions");
    if (!json_is_array(regions))
        return malformed(error, graph, "a list of regions is missing");
    size_t i;
    size_t j;
    const json_t *region;
    const json_t *block;
    json_array_foreach (regions, i, region)
        json_array_foreach (json_object_get(region, "blocks"), j, block)
            if (!read_block(graph, block, depth, error))
                return false;
    return true;
}

static bool read_program(Graph *graph, const json_t *root, GError **error) {
    const json_t *header = json_object_get(root, "base_code");
    graph->has_version = read_integer(json_object_get(header, "version"), &graph->version);
    if (g_strcmp0(json_get_string(header, "magic"), "pir") != 0 || !graph->has_version)
        return fail(error, "is JSON, but lacks PIR's magic word or version; is it the right file?");
    if (!read_regions(graph, json_object_get(root, "program"), 0, error))
        return false;
    graph_put_in_order(graph);
    return graph->blocks > 0 || malformed(error, graph, "there is no block");
}

Graph *pir_parse(const char *bytes, size_t size, GError **error) {
    g_autoptr(json_t) root = load_json(bytes, size, error);
    g_autoptr(Graph) graph = graph_new(FORMAT_PIR);
    return root && read_program(graph, root, error) ? g_steal_pointer(&graph) : NULL;
}
