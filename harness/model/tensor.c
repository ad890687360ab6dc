#include "model/tensor.h"

#include "base/array.h"

#include <inttypes.h>
#include <string.h>

static void tensor_free(void *pointer) {
    Tensor *tensor = pointer;
    g_free(tensor->name);
    g_clear_pointer(&tensor->structured_name, g_ref_string_release);
    g_clear_pointer(&tensor->path, g_ref_string_release);
    g_clear_pointer(&tensor->spans, g_array_unref);
    g_free(tensor->held);
    g_free(tensor->variable);
    g_free(tensor->text);
    g_free(tensor);
}

GPtrArray *tensors_new(void) {
    return g_ptr_array_new_with_free_func(tensor_free);
}

Tensor *tensors_add(GPtrArray *tensors, const char *name) {
    Tensor *tensor = NEW(Tensor, .name = g_strdup(name));
    g_ptr_array_add(tensors, tensor);
    return tensor;
}

Tensor *tensors_add_within_limit(GPtrArray *tensors, const char *name, GError **error) {
    if (tensors->len >= MAX_TENSORS)
        return fail_null(error, "is over the limit of %d tensors", MAX_TENSORS);
    return tensors_add(tensors, name);
}

bool tensor_measure(Tensor *tensor) {
    tensor->bytes = tensor->dtype->size;
    for (size_t i = 0; i < tensor->rank; i++)
        if (tensor->dims[i] < 0 ||
            __builtin_mul_overflow(tensor->bytes, tensor->dims[i], &tensor->bytes))
            return false;
    return true;
}

uint64_t tensors_bytes(const GPtrArray *tensors) {
    uint64_t bytes = 0;
    EACH (const Tensor, tensor, tensors)
        bytes += tensor->bytes;
    return bytes;
}

bool tensor_set_dims(Tensor *tensor, const int64_t *dims, size_t rank, GError **error) {
    if (rank > MAX_RANK)
        return fail(error, "has a tensor of %zu dimensions, over the limit of %d; it is damaged",
                    rank, MAX_RANK);
    for (tensor->rank = 0; tensor->rank < rank; tensor->rank++)
        tensor->dims[tensor->rank] = dims[tensor->rank];
    return true;
}

bool tensor_same_shape(const Tensor *a, const Tensor *b) {
    return a->rank == b->rank && memcmp(a->dims, b->dims, a->rank * sizeof *a->dims) == 0;
}

char *tensor_type_text(const Tensor *tensor) {
    if (tensor->text)
        return g_strdup(tensor->text);
    GString *text = g_string_new(dtype_name(tensor->dtype));
    g_string_append(text, " [");
    for (size_t i = 0; i < tensor->rank; i++)
        g_string_append_printf(text, "%s%" PRId64, i ? ", " : "", tensor->dims[i]);
    return g_string_free(g_string_append_c(text, ']'), FALSE);
}
