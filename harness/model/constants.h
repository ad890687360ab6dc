/* The three legacy ops whose constants moved from one list for each type ("fp32_values" and its
 * siblings) into a single list of Scalars, "values". */
#pragma once

#include "model/legacy.h"

typedef struct {
    const char *type;
    int last_list_version; /* the op version says which form Paddle expects */
    bool assigns;          /* assign_value, which has fewer lists than the other two */
} ValueOp;

typedef struct {
    const char *name;
    Pb__AttributeType type;
    const char *dtype; /* of its elements */
    bool on_assign, on_set;
} TypedList;

/* Both end with an empty entry. Of several filled lists, Paddle takes the last. */
extern const ValueOp value_ops[];
extern const TypedList typed_lists[];

/* NULL for any other op. */
const ValueOp *value_op(const Pb__Op *op);

/* Whether the version map announces Scalars for this kind of op. No entry means lists. */
bool constants_declared_scalar(const Graph *graph, const ValueOp *kind);

/* The op's "dtype" attribute, or NULL. */
const Dtype *constants_dtype(const Pb__Op *op);

/* The list that a kernel reads for this dtype. Only Paddle 2.6 knows assign_value's fp64_values
 * and int8_values, so `portable` gives the nearest list that every version knows. */
const TypedList *constants_list_for(const ValueOp *kind, const Dtype *dtype, bool portable);

/* The filled list that holds the op's constants: its dtype's, else Paddle's choice. Or NULL. */
const TypedList *constants_filled_list(const Pb__Op *op);

/* The number of elements in a list attribute of any numeric type; 0 if the op lacks it. */
size_t constants_count(const Pb__Op *op, const char *name);

Number constants_element(const Pb__Attribute *list, size_t index);
