#include "model/constants.h"

const ValueOp value_ops[] = {
    {"assign_value", 0, true},
    {"set_value", 3, false},
    {"set_value_grad", 0, false},
    {0},
};

enum { INT8, BOOL, FP32, INT32, INT64, FP64, FP16 };

const TypedList typed_lists[] = {
    [INT8] = {"int8_values", PB__ATTRIBUTE_TYPE__INTS, "int32", false, false},
    [BOOL] = {"bool_values", PB__ATTRIBUTE_TYPE__INTS, "bool", true, true},
    [FP32] = {"fp32_values", PB__ATTRIBUTE_TYPE__FLOATS, "float32", true, true},
    [INT32] = {"int32_values", PB__ATTRIBUTE_TYPE__INTS, "int32", true, true},
    [INT64] = {"int64_values", PB__ATTRIBUTE_TYPE__LONGS, "int64", true, true},
    [FP64] = {"fp64_values", PB__ATTRIBUTE_TYPE__FLOAT64S, "float64", false, true},
    [FP16] = {"fp16_values", PB__ATTRIBUTE_TYPE__FLOATS, "float32", false, true},
    {0},
};

const ValueOp *value_op(const Pb__Op *op) {
    for (const ValueOp *kind = value_ops; kind->type; kind++)
        if (g_str_equal(kind->type, op->type))
            return kind;
    return NULL;
}

bool constants_declared_scalar(const Graph *graph, const ValueOp *kind) {
    const Pb__OpVersion *entry = legacy_op_version(graph, kind->type);
    return entry &&
           (entry->revision->number < 0 || entry->revision->number > kind->last_list_version);
}

const Dtype *constants_dtype(const Pb__Op *op) {
    const Pb__Attribute *dtype = legacy_attribute(op, "dtype");
    return dtype && dtype->has_integer ? dtype_numbered(FORMAT_LEGACY, dtype->integer) : NULL;
}

const TypedList *constants_list_for(const ValueOp *kind, const Dtype *dtype, bool portable) {
    bool has_fp64 = !kind->assigns || !portable;
    switch (dtype->kind) {
    case DTYPE_BOOL:
        return &typed_lists[BOOL];
    case DTYPE_SIGNED:
    case DTYPE_UNSIGNED:
        if (dtype->size == 1 && kind->assigns && !portable)
            return &typed_lists[INT8];
        return &typed_lists[dtype->size == 8 || dtype == dtype_named("uint32") ? INT64 : INT32];
    case DTYPE_REAL:
        if (dtype == dtype_named("float16") && !kind->assigns)
            return &typed_lists[FP16];
        return &typed_lists[dtype->size == 8 && has_fp64 ? FP64 : FP32];
    default:
        return &typed_lists[dtype->size == 16 && !kind->assigns ? FP64 : FP32];
    }
}

const TypedList *constants_filled_list(const Pb__Op *op) {
    const Dtype *dtype = constants_dtype(op);
    const TypedList *own = dtype ? constants_list_for(value_op(op), dtype, false) : NULL;
    if (own && constants_count(op, own->name))
        return own;
    const TypedList *last = NULL;
    for (const TypedList *list = typed_lists; list->name; list++)
        if (constants_count(op, list->name))
            last = list;
    return last;
}

size_t constants_count(const Pb__Op *op, const char *name) {
    const Pb__Attribute *list = legacy_attribute(op, name);
    switch (list ? list->type : PB__ATTRIBUTE_TYPE__INT) {
    case PB__ATTRIBUTE_TYPE__BOOLEANS:
        return list->n_bools;
    case PB__ATTRIBUTE_TYPE__INTS:
        return list->n_ints;
    case PB__ATTRIBUTE_TYPE__LONGS:
        return list->n_longs;
    case PB__ATTRIBUTE_TYPE__FLOATS:
        return list->n_floats;
    case PB__ATTRIBUTE_TYPE__FLOAT64S:
        return list->n_doubles;
    case PB__ATTRIBUTE_TYPE__SCALARS:
        return list->n_scalars;
    default:
        return 0;
    }
}

static Number scalar_number(const Pb__Scalar *scalar) {
    switch (scalar->kind) {
    case PB__SCALAR__KIND__BOOLEAN:
        return (Number){scalar->boolean != 0};
    case PB__SCALAR__KIND__INTEGER:
        return (Number){scalar->integer};
    case PB__SCALAR__KIND__PAIR:
        return scalar->pair ? (Number){scalar->pair->real, scalar->pair->imaginary} : (Number){0};
    default:
        return (Number){scalar->real};
    }
}

Number constants_element(const Pb__Attribute *list, size_t index) {
    switch (list->type) {
    case PB__ATTRIBUTE_TYPE__BOOLEANS:
        return (Number){list->bools[index] != 0};
    case PB__ATTRIBUTE_TYPE__INTS:
        return (Number){list->ints[index]};
    case PB__ATTRIBUTE_TYPE__LONGS:
        return (Number){list->longs[index]};
    case PB__ATTRIBUTE_TYPE__FLOATS:
        return (Number){list->floats[index]};
    case PB__ATTRIBUTE_TYPE__FLOAT64S:
        return (Number){list->doubles[index]};
    default:
        return scalar_number(list->scalars[index]);
    }
}
