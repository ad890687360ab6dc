#include "compare/same_values.h"

#include "base/array.h"

#include <complex.h>
#include <math.h>
#include <unistd.h>

typedef struct {
    const json_t *description;
    const char *column;
    const char *bytes;
    size_t length;
} Part;

static void value_free(void *pointer) {
    Value *value = pointer;
    unlink(value->path);
    g_free(value->path);
    json_decref(value->description);
    g_free(value);
}

GPtrArray *same_values(void) {
    return g_ptr_array_new_with_free_func(value_free);
}

void same_add(GPtrArray *values, json_t *description, const char *path) {
    Value value = {json_incref(description), g_strdup(path)};
    g_ptr_array_add(values, g_memdup2(&value, sizeof value));
}

static const char *field(const Part *part, const char *key) {
    const char *text = json_get_string(part->description, key);
    return text ? text : "";
}

static size_t element_count(const Part *part) {
    return part->length / (*field(part, "storage") == 'c' ? 16 : 8);
}

/* A long double holds every int64 exactly on x86-64 and AArch64. */
static long double complex element(const char *bytes, char storage, size_t index) {
    union {
        gint64 whole;
        double halves[2];
    } number = {.halves = {0, 0}};
    size_t size = storage == 'c' ? 16 : 8;
    memcpy(&number, bytes + index * size, size);
    if (storage == 'i')
        return (long double)number.whole;
    return __builtin_complex(number.halves[0], number.halves[1]);
}

static bool halves_agree(long double a, long double b) {
    return a == b || (isnan(a) && isnan(b));
}

static char *spell(long double complex number) {
    if (cimagl(number) != 0)
        return g_strdup_printf("%.9Lg%+.9Lgj", creall(number), cimagl(number));
    bool whole = fabsl(creall(number)) < 1e19L && creall(number) == truncl(creall(number));
    return g_strdup_printf(whole ? "%.0Lf" : "%.9Lg", creall(number));
}

static char *compare_numbers(const Part *a, const Part *b, const json_t *tolerances) {
    char a_storage = *field(a, "storage");
    char b_storage = *field(b, "storage");
    bool exact =
        a_storage == 'i' && b_storage == 'i' && json_get_bool(tolerances, "exact_integers");
    double rtol = exact ? 0 : json_get_number(tolerances, "rtol");
    double atol = exact ? 0 : json_get_number(tolerances, "atol");
    size_t count = MIN(element_count(a), element_count(b));
    size_t beyond = 0;
    size_t worst = 0;
    long double largest = -1;
    for (size_t i = 0; i < count; i++) {
        long double complex x = element(a->bytes, a_storage, i);
        long double complex y = element(b->bytes, b_storage, i);
        if (halves_agree(creall(x), creall(y)) && halves_agree(cimagl(x), cimagl(y)))
            continue;
        long double difference = isfinite(cabsl(x - y)) ? cabsl(x - y) : INFINITY;
        if (isfinite(difference) && difference <= atol + rtol * cabsl(x))
            continue;
        beyond++;
        worst = difference > largest ? i : worst;
        largest = MAX(largest, difference);
    }
    if (!beyond)
        return NULL;
    g_autofree char *x = spell(element(a->bytes, a_storage, worst));
    g_autofree char *y = spell(element(b->bytes, b_storage, worst));
    return g_strdup_printf("largest difference %.6Lg, at element %zu: %s in %s, %s in %s "
                           "(%zu of %zu beyond rtol=%g, atol=%g)",
                           largest, worst, x, a->column, y, b->column, beyond, count, rtol, atol);
}

static char *compare_parts(const Part *a, const Part *b, const json_t *tolerances) {
    static const char *const facets[] = {"text", "shape", "dtype"};
    for (size_t i = 0; i < G_N_ELEMENTS(facets); i++) {
        const char *x = field(a, facets[i]);
        const char *y = field(b, facets[i]);
        bool plain_number = g_str_equal(facets[i], "dtype") && (!*x || !*y);
        if (!g_str_equal(x, y) && !plain_number)
            return g_strdup_printf("%s is %.200s in %s, %.200s in %s", i ? facets[i] : "it",
                                   *x ? x : "numeric", a->column, *y ? y : "numeric", b->column);
    }
    return compare_numbers(a, b, tolerances);
}

/* Moves on to part `index`; false if the file is shorter than its description. */
static bool advance(Part *part, const Value *value, GMappedFile *file, size_t index) {
    part->description = json_array_get(json_object_get(value->description, "parts"), index);
    part->bytes = index ? part->bytes + part->length : g_mapped_file_get_contents(file);
    part->length = json_get_integer(part->description, "bytes");
    return (size_t)(part->bytes - g_mapped_file_get_contents(file)) + part->length <=
           g_mapped_file_get_length(file);
}

static void compare_values(const Value *a, const Value *b, Part x, Part y, GPtrArray *lines) {
    g_autoptr(GMappedFile) a_file = g_mapped_file_new(a->path, FALSE, NULL);
    g_autoptr(GMappedFile) b_file = g_mapped_file_new(b->path, FALSE, NULL);
    /* A container's size or keys come before its items, so the parts keep step until they differ.
     */
    size_t count = json_array_size(json_object_get(a->description, "parts"));
    for (size_t i = 0; i < count; i++) {
        bool readable = a_file && b_file && advance(&x, a, a_file, i) && advance(&y, b, b_file, i);
        g_autofree char *difference =
            readable ? compare_parts(&x, &y, b->description) : g_strdup("its numbers were lost");
        if (difference) {
            g_ptr_array_add(lines,
                            g_strdup_printf("%s differs between %s and %s: %s", field(&x, "path"),
                                            x.column, y.column, difference));
            return;
        }
    }
}

/* A name that a case repeats is paired in order. */
static GHashTable *by_name(const GPtrArray *values) {
    GHashTable *table =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_queue_free);
    EACH (Value, value, values) {
        const char *name = json_get_string(value->description, "name");
        if (!g_hash_table_contains(table, name))
            g_hash_table_insert(table, (char *)name, g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(table, name), value);
    }
    return table;
}

static Value *take_twin(GHashTable *others, const Value *value, const char *has, const char *lacks,
                        GPtrArray *lines) {
    const char *name = json_get_string(value->description, "name");
    GQueue *twins = g_hash_table_lookup(others, name);
    Value *twin = twins ? g_queue_pop_head(twins) : NULL;
    if (!twin)
        g_ptr_array_add(lines, g_strdup_printf("%s was handed to irmatrix.same in %s but not in %s",
                                               name, has, lacks));
    return twin;
}

char *same_compare(const GPtrArray *reference, const char *reference_column, const GPtrArray *other,
                   const char *other_column) {
    g_autoptr(GPtrArray) lines = array_of_strings();
    g_autoptr(GHashTable) references = by_name(reference);
    g_autoptr(GHashTable) others = by_name(other);
    EACH (Value, value, reference) {
        const Value *twin = take_twin(others, value, reference_column, other_column, lines);
        if (twin)
            compare_values(value, twin, (Part){.column = reference_column},
                           (Part){.column = other_column}, lines);
    }
    EACH (Value, value, other)
        take_twin(references, value, other_column, reference_column, lines);
    return lines->len ? array_join(lines, "\n") : NULL;
}
