#include "model/convert.h"

#include "base/array.h"
#include "model/constants.h"

#include <math.h>

/* What Paddle's own converter stamps: 2.4.2 was the last release without Scalars. */
enum { NO_SCALAR_VERSION = 2004002, SCALAR_VERSION = 3003001 };

typedef struct {
    Graph *graph;
    Pb__Op *op;
    const ValueOp *kind;
    const Pb__Attribute *source; /* the op's constants, in either form; NULL if it has none */
    size_t count;
    char *loss; /* the first change of a value, or NULL */
} OpRewrite;

/* A copy of an array of pointers, with room for one more. */
static void *grown(Arena *arena, void *items, size_t count) {
    void *copy = arena_take(arena, (count + 1) * sizeof(void *));
    return count ? memcpy(copy, items, count * sizeof(void *)) : copy;
}

static Pb__Attribute *add_attribute(OpRewrite *edit, const char *name, Pb__AttributeType type) {
    Pb__Op *op = edit->op;
    Pb__Attribute *attribute = arena_message(edit->graph->arena, &pb__attribute__descriptor);
    attribute->name = (char *)name;
    attribute->type = type;
    op->attributes = grown(edit->graph->arena, op->attributes, op->n_attributes);
    op->attributes[op->n_attributes++] = attribute;
    return attribute;
}

static void remove_constants(Pb__Op *op) {
    size_t kept = 0;
    for (size_t i = 0; i < op->n_attributes; i++) {
        bool constants = g_str_equal(op->attributes[i]->name, "values");
        for (const TypedList *list = typed_lists; list->name; list++)
            constants = constants || g_str_equal(op->attributes[i]->name, list->name);
        if (!constants)
            op->attributes[kept++] = op->attributes[i];
    }
    op->n_attributes = kept;
}

/* The op version decides when both forms are filled. When only one is, a version that names the
 * other is wrong, and following it would lose the constants as Paddle does. */
static const char *source_name(const OpRewrite *edit, bool declared_scalar) {
    const TypedList *list = constants_filled_list(edit->op);
    bool scalars = constants_count(edit->op, "values") > 0;
    return list && !(scalars && declared_scalar) ? list->name : "values";
}

static void write_scalars(OpRewrite *edit) {
    Arena *arena = edit->graph->arena;
    Pb__Attribute *values = add_attribute(edit, "values", PB__ATTRIBUTE_TYPE__SCALARS);
    if (!edit->source)
        return;
    Pb__AttributeType from = edit->source->type;
    values->n_scalars = edit->count;
    if (from == PB__ATTRIBUTE_TYPE__SCALARS) {
        values->scalars = edit->source->scalars;
        return;
    }
    values->scalars = arena_take(arena, edit->count * sizeof(void *));
    for (size_t i = 0; i < edit->count; i++) {
        Pb__Scalar *scalar = values->scalars[i] = arena_message(arena, &pb__scalar__descriptor);
        long double value = constants_element(edit->source, i).real;
        scalar->has_real =
            from == PB__ATTRIBUTE_TYPE__FLOATS || from == PB__ATTRIBUTE_TYPE__FLOAT64S;
        scalar->has_integer = !scalar->has_real;
        scalar->kind = scalar->has_real ? PB__SCALAR__KIND__REAL : PB__SCALAR__KIND__INTEGER;
        if (scalar->has_real)
            scalar->real = (double)value;
        else
            scalar->integer = (int64_t)value;
    }
}

/* A kernel casts each constant to the op's dtype, so doing that now loses nothing. A value
 * beyond the type's range is another matter, and so is a list narrower than the dtype. */
static int64_t to_integer(OpRewrite *edit, long double value, int64_t largest) {
    long double whole = truncl(value);
    if (whole >= -1.0L - largest && whole <= largest)
        return (int64_t)whole;
    if (!edit->loss)
        edit->loss = g_strdup_printf("%.19Lg does not fit its integer type", value);
    return value > 0 ? largest : value < 0 ? -1 - largest : 0;
}

static float to_float(OpRewrite *edit, long double value, const Dtype *dtype) {
    float narrow = (float)value;
    if (dtype->size == 8 && narrow != value && !isnan(value) && !edit->loss)
        edit->loss = g_strdup_printf("float64 %.17Lg would become float32 %.9g", value, narrow);
    return narrow;
}

static void fill_list(OpRewrite *edit, Pb__Attribute *target, const TypedList *list,
                      const Dtype *dtype) {
    const Dtype *element = dtype_named(list->dtype);
    void *room = arena_take(edit->graph->arena, edit->count * MAX(element->size, sizeof(int32_t)));
    for (size_t i = 0; i < edit->count; i++) {
        Number number = constants_element(edit->source, i);
        if (number.imaginary != 0 && !edit->loss)
            edit->loss = g_strdup("an imaginary part would be dropped");
        if (list->type == PB__ATTRIBUTE_TYPE__FLOATS) {
            target->floats = room;
            target->floats[target->n_floats++] = to_float(edit, number.real, dtype);
        } else if (list->type == PB__ATTRIBUTE_TYPE__FLOAT64S) {
            target->doubles = room;
            target->doubles[target->n_doubles++] = (double)number.real;
        } else if (list->type == PB__ATTRIBUTE_TYPE__LONGS) {
            target->longs = room;
            target->longs[target->n_longs++] = to_integer(edit, number.real, INT64_MAX);
        } else {
            target->ints = room;
            target->ints[target->n_ints++] =
                element->kind == DTYPE_BOOL ? number.real != 0
                                            : (int32_t)to_integer(edit, number.real, INT32_MAX);
        }
    }
}

/* For an op that does not state its dtype. */
static const Dtype *dtype_of_constants(const OpRewrite *edit) {
    for (const TypedList *list = typed_lists; list->name; list++)
        if (g_str_equal(edit->source->name, list->name))
            return dtype_named(list->dtype);
    bool scalars = edit->source->type == PB__ATTRIBUTE_TYPE__SCALARS;
    switch (scalars ? edit->source->scalars[0]->kind : PB__SCALAR__KIND__REAL) {
    case PB__SCALAR__KIND__BOOLEAN:
        return dtype_named("bool");
    case PB__SCALAR__KIND__INTEGER:
        return dtype_named("int64");
    default:
        return dtype_named("float64");
    }
}

static void write_lists(OpRewrite *edit) {
    const Dtype *dtype = constants_dtype(edit->op);
    const TypedList *own = NULL;
    const TypedList *portable = NULL;
    if (edit->source) {
        dtype = dtype ? dtype : dtype_of_constants(edit);
        own = constants_list_for(edit->kind, dtype, false);
        portable = constants_list_for(edit->kind, dtype, true);
        if (dtype->kind == DTYPE_COMPLEX)
            edit->loss = g_strdup_printf("%s would keep only its real parts", dtype->name);
    }
    for (const TypedList *list = typed_lists; list->name; list++) {
        if (list == own || list == portable)
            fill_list(edit, add_attribute(edit, list->name, list->type), list, dtype);
        else if (edit->kind->assigns ? list->on_assign : list->on_set)
            add_attribute(edit, list->name, list->type);
    }
}

static void stamp_op(Graph *graph, const ValueOp *kind, ValueForm form) {
    Pb__OpVersion *entry = legacy_op_version(graph, kind->type);
    if (!entry) {
        /* Paddle itself never lists set_value_grad, so it is listed only where that matters. */
        if (g_str_has_suffix(kind->type, "_grad") &&
            (form == FORM_NO_SCALAR || !graph_op_count(graph, kind->type)))
            return;
        Pb__OpVersions *versions = graph->program->op_versions;
        entry = arena_message(graph->arena, &pb__op_version__descriptor);
        entry->op = (char *)kind->type;
        entry->revision = arena_message(graph->arena, &pb__revision__descriptor);
        versions->entries = grown(graph->arena, versions->entries, versions->n_entries);
        versions->entries[versions->n_entries++] = entry;
    }
    entry->revision->number = kind->last_list_version + (form == FORM_SCALAR);
}

static void stamp(Graph *graph, ValueForm form) {
    Pb__Program *program = graph->program;
    if (!program->version)
        program->version = arena_message(graph->arena, &pb__program_version__descriptor);
    if (!program->op_versions)
        program->op_versions = arena_message(graph->arena, &pb__op_versions__descriptor);
    graph->has_version = true;
    program->version->has_number = true;
    graph->version = program->version->number =
        form == FORM_SCALAR ? SCALAR_VERSION : NO_SCALAR_VERSION;
    for (const ValueOp *kind = value_ops; kind->type; kind++)
        stamp_op(graph, kind, form);
}

static bool convert_op(OpRewrite *edit, ValueForm form, bool declared_scalar) {
    const char *name = source_name(edit, declared_scalar);
    edit->count = constants_count(edit->op, name);
    edit->source = edit->count ? legacy_attribute(edit->op, name) : NULL;
    remove_constants(edit->op);
    (form == FORM_SCALAR ? write_scalars : write_lists)(edit);
    return edit->count && !constants_count(edit->op, name);
}

bool graph_convert(Graph *graph, ValueForm form, bool allow_lossy, Conversion *done,
                   GError **error) {
    *done = (Conversion){0};
    g_autoptr(GPtrArray) ops = legacy_ops(graph);
    for (const ValueOp *kind = value_ops; kind->type; kind++) {
        bool declared_scalar = constants_declared_scalar(graph, kind);
        EACH (Pb__Op, op, ops) {
            if (value_op(op) != kind)
                continue;
            OpRewrite edit = {graph, op, kind};
            done->moved += convert_op(&edit, form, declared_scalar);
            g_autofree char *loss = edit.loss;
            done->lossy += loss != NULL;
            if (loss && !allow_lossy)
                return fail(error, "in the %s that writes '%.200s', %s; --allow-lossy permits that",
                            op->type, legacy_first_variable(op->outputs, op->n_outputs), loss);
        }
    }
    stamp(graph, form);
    return true;
}
