#include "model/format.h"

#include <glib.h>

const char *format_name(ModelFormat format) {
    return format == FORMAT_PIR ? "pir" : "legacy";
}

const char *format_suffix(ModelFormat format) {
    return format == FORMAT_PIR ? ".json" : ".pdmodel";
}

const Dtype *dtype_in_pir_json(const char *pir_name) {
    for (const Dtype *dtype = dtypes; pir_name && dtype->name; dtype++)
        if (g_strcmp0(dtype->pir_name, pir_name) == 0)
            return dtype;
    return NULL;
}

const Dtype *dtype_numbered(ModelFormat numbering, int number) {
    for (const Dtype *dtype = dtypes; dtype->name; dtype++)
        if (dtype_number(dtype, numbering) == number)
            return dtype;
    return NULL;
}

int dtype_number(const Dtype *dtype, ModelFormat numbering) {
    return numbering == FORMAT_PIR ? dtype->data_type : dtype->var_type;
}
