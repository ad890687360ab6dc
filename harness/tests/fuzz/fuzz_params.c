#include "base/array.h"
#include "model/params.h"

int LLVMFuzzerTestOneInput(const char *bytes, size_t size) {
    g_autoptr(FILE) file = size ? fmemopen((void *)bytes, size, "r") : NULL;
    g_autoptr(GPtrArray) tensors = tensors_new();
    if (!file || !params_parse(file, size, tensors, NULL))
        return 0;
    /* The sanitizer objects if an element lies outside the input. */
    EACH (const Tensor, tensor, tensors)
        for (uint64_t at = 0; at < tensor->bytes; at += tensor->dtype->size)
            dtype_decode(tensor->dtype, bytes + tensor->offset + at);
    return 0;
}
