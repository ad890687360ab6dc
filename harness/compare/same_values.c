#include "compare/same_values.h"

#include "base/array.h"
#include "base/tree.h"
#include "compare/tolerance.h"

/* An array, a number, a text or the outline of a container, within one side's value. */
typedef struct {
    const json_t *description;
    const char *label;
    const char *bytes;
    size_t length;
} ValuePart;

static void value_free(void *pointer) {
    Value *value = pointer;
    tree_remove(value->path);
    g_free(value->path);
    json_decref(value->description);
    g_free(value);
}

GPtrArray *values_new(void) {
    return g_ptr_array_new_with_free_func(value_free);
}

void values_add(GPtrArray *values, json_t *description, const char *path) {
    g_ptr_array_add(values, NEW(Value, json_incref(description), g_strdup(path)));
}

const char *value_name(const Value *value) {
    return json_get_string(value->description, "name");
}

const Value *values_find(const GPtrArray *values, const char *name) {
    EACH (Value, value, values)
        if (g_str_equal(value_name(value), name))
            return value;
    return NULL;
}

static const char *field(const ValuePart *part, const char *key) {
    const char *text = json_get_string(part->description, key);
    return text ? text : "";
}

static char *compare_as(const ValuePart *a, const Dtype *a_dtype, const ValuePart *b,
                        const Dtype *b_dtype, Tolerance tolerance, const char *remark) {
    Elements reference = {a_dtype, a->bytes};
    Elements values = {b_dtype, b->bytes};
    size_t count = MIN(a->length / a_dtype->size, b->length / b_dtype->size);
    Difference found = {0};
    numbers_compare(&found, values, reference, count, tolerance);
    if (!found.differing)
        return NULL;
    g_autofree char *text = difference_text(&found, tolerance, a->label, b->label);
    return g_strconcat(text, remark, NULL);
}

static char *compare_numbers(const ValuePart *a, const ValuePart *b, const json_t *settings) {
    const Dtype *a_dtype = dtype_named(field(a, "storage"));
    const Dtype *b_dtype = dtype_named(field(b, "storage"));
    if (!a_dtype || !b_dtype)
        return a->length || b->length ? g_strdup("its numbers are of an unknown type") : NULL;
    const json_t *atol = json_object_get(settings, "atol");
    const json_t *rtol = json_object_get(settings, "rtol");
    Tolerance tolerance = TOLERANCE_OF_SAME;
    if (json_is_number(atol))
        tolerance.absolute = json_number_value(atol);
    if (json_is_number(rtol))
        tolerance.relative = json_number_value(rtol);
    if (dtype_is_whole(a_dtype) && dtype_is_whole(b_dtype) && !json_is_number(atol) &&
        !json_is_number(rtol))
        tolerance = (Tolerance){0};
    char *difference = compare_as(a, a_dtype, b, b_dtype, tolerance, "");
    if (difference || a_dtype != b_dtype || a_dtype != dtype_named("uint16"))
        return difference;
    /* Bit patterns that are close as integers can be far apart as the numbers that they encode. */
    const Dtype *bfloat16 = dtype_named("bfloat16");
    return compare_as(a, bfloat16, b, bfloat16, tolerance,
                      "; Paddle gives bfloat16 to NumPy as uint16, so convert real integers with "
                      "astype('int32')");
}

static char *compare_parts(const ValuePart *a, const ValuePart *b, const json_t *settings) {
    static const char *const facets[] = {"text", "shape", "dtype"};
    for (size_t i = 0; i < G_N_ELEMENTS(facets); i++) {
        const char *x = field(a, facets[i]);
        const char *y = field(b, facets[i]);
        bool plain_number = g_str_equal(facets[i], "dtype") && (!*x || !*y);
        if (!g_str_equal(x, y) && !plain_number)
            return g_strdup_printf("%s is %.200s in %s, %.200s in %s", i ? facets[i] : "it",
                                   *x ? x : "numeric", a->label, *y ? y : "numeric", b->label);
    }
    return compare_numbers(a, b, settings);
}

/* Moves on to part `index`; false if the file is shorter than its description. */
static bool advance(ValuePart *part, const Value *value, GMappedFile *file, size_t index) {
    const char *start = g_mapped_file_get_contents(file);
    part->description = json_array_get(json_object_get(value->description, "parts"), index);
    part->bytes = index && start ? part->bytes + part->length : start;
    part->length = json_get_integer(part->description, "bytes");
    return (size_t)(part->bytes - start) + part->length <= g_mapped_file_get_length(file);
}

static void compare_values(const Value *a, const Value *b, ValuePart x, ValuePart y,
                           GPtrArray *lines) {
    g_autoptr(GMappedFile) a_file = g_mapped_file_new(a->path, FALSE, NULL);
    g_autoptr(GMappedFile) b_file = g_mapped_file_new(b->path, FALSE, NULL);
    /* A container's size or keys come before its items, so the parts keep step until one differs.
     */
    size_t count = json_array_size(json_object_get(a->description, "parts"));
    for (size_t i = 0; i < count; i++) {
        bool readable = a_file && b_file && advance(&x, a, a_file, i) && advance(&y, b, b_file, i);
        g_autofree char *difference =
            readable ? compare_parts(&x, &y, b->description) : g_strdup("its numbers were lost");
        if (difference) {
            g_ptr_array_add(lines, g_strdup_printf("%s differs between %s and %s: %s",
                                                   readable ? field(&x, "path") : value_name(a),
                                                   x.label, y.label, difference));
            return;
        }
    }
}

/* A name that a case repeats is paired in order. */
static GHashTable *by_name(const GPtrArray *values) {
    GHashTable *table =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_queue_free);
    EACH (Value, value, values) {
        const char *name = value_name(value);
        if (!g_hash_table_contains(table, name))
            g_hash_table_insert(table, (char *)name, g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(table, name), value);
    }
    return table;
}

static Value *take_twin(GHashTable *others, const Value *value, const char *has, const char *lacks,
                        GPtrArray *lines) {
    GQueue *twins = g_hash_table_lookup(others, value_name(value));
    Value *twin = twins ? g_queue_pop_head(twins) : NULL;
    if (!twin)
        g_ptr_array_add(lines, g_strdup_printf("%s was handed to irmatrix.same in %s but not in %s",
                                               value_name(value), has, lacks));
    return twin;
}

GPtrArray *values_compare(const GPtrArray *reference, const char *reference_label,
                          const GPtrArray *other, const char *other_label) {
    GPtrArray *lines = array_of_strings();
    g_autoptr(GHashTable) references = by_name(reference);
    g_autoptr(GHashTable) others = by_name(other);
    EACH (Value, value, reference) {
        const Value *twin = take_twin(others, value, reference_label, other_label, lines);
        if (twin)
            compare_values(value, twin, (ValuePart){.label = reference_label},
                           (ValuePart){.label = other_label}, lines);
    }
    EACH (Value, value, other)
        take_twin(references, value, other_label, reference_label, lines);
    return lines;
}
