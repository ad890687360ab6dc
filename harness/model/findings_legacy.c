#include "base/array.h"
#include "base/text.h"
#include "model/constants.h"
#include "model/findings.h"

/* Each kind of fault is one finding, which names the ops that have it. */
typedef enum {
    SCALARS_ERASED,
    SCALARS_ERASED_BY_3,
    LISTS_IGNORED,
    ASSIGN_LISTS_IGNORED,
    SCALARS_UNDECLARED,
    LISTS_UNDECLARED,
    SCALAR_ASSIGN,
    ASSIGN_LIST_EMPTY,
    ASSIGN_LIST_DROPPED,
    SET_LIST_EMPTY,
    SCALAR_ATTRIBUTES,
    LATE_ATTRIBUTES,
    LATE_DTYPES,
    LATEST_DTYPES,
    TROUBLE_COUNT,
} LegacyFault;

#define ERASED                                                                                     \
    "The version map announces typed lists, but the constants are Scalars. Paddle then erases "    \
    "them as it loads, and silently computes wrong values"
#define IGNORED                                                                                    \
    "The version map announces Scalars, but the constants are in typed lists. Paddle then "        \
    "ignores them, and fails or silently computes wrong values"

/* The message goes on with the list of ops. */
static const ModelFinding troubles[] = {
    [SCALARS_ERASED] = {"version-map-mismatch", SEVERITY_ERROR, {RUNNING_LOADERS}, ERASED},
    [SCALARS_ERASED_BY_3] = {"version-map-mismatch",
                             SEVERITY_ERROR,
                             {RUNNING_LOADERS, .since = PADDLE_3_0},
                             ERASED " (2.6 does not)"},
    [LISTS_IGNORED] = {"version-map-mismatch", SEVERITY_ERROR, {RUNNING_LOADERS}, IGNORED},
    [ASSIGN_LISTS_IGNORED] = {"version-map-mismatch",
                              SEVERITY_ERROR,
                              {RUNNING_LOADERS, .since = PADDLE_3_0},
                              IGNORED " (2.6 does not)"},
    [SCALARS_UNDECLARED] = {"version-map-stale",
                            SEVERITY_WARNING,
                            {0},
                            "The version map announces typed lists, but the constants are Scalars. "
                            "Paddle 3.3 copes, while some earlier builds erase them"},
    [LISTS_UNDECLARED] = {"version-map-incomplete",
                          SEVERITY_WARNING,
                          {RUNNING_LOADERS, .before = PADDLE_3_0},
                          "The version map has no entry to say that the constants are in typed "
                          "lists, so Paddle 2.6 ignores them"},
    [SCALAR_ASSIGN] = {"scalar-assign-value",
                       SEVERITY_WARNING,
                       {RUNNING_LOADERS, .before = PADDLE_3_0},
                       "Paddle 2.x loads this model and then fails to run it, because its "
                       "assign_value reads typed lists and these hold Scalars"},
    [ASSIGN_LIST_EMPTY] = {"wrong-typed-list",
                           SEVERITY_WARNING,
                           {RUNNING_LOADERS, .before = PADDLE_3_0},
                           "Paddle 2.x fails with a tensor memory size of 0, because the list that "
                           "the dtype names is empty, as legacy_format=True leaves it"},
    [ASSIGN_LIST_DROPPED] = {"typed-list-dropped",
                             SEVERITY_WARNING,
                             {RUNNING_LOADERS, .since = PADDLE_3_0},
                             "Paddle 3 cannot run this model, because it drops a list that only "
                             "2.6 wrote"},
    [SET_LIST_EMPTY] = {"wrong-typed-list",
                        SEVERITY_WARNING,
                        {0},
                        "Paddle runs this, but tools such as Paddle2ONNX do not, because the list "
                        "that the dtype names is empty, as legacy_format=True leaves it"},
    [SCALAR_ATTRIBUTES] = {"scalar-attributes",
                           SEVERITY_WARNING,
                           {0},
                           "Readers with the schema of Paddle 2.4 or earlier lack Scalars. Paddle "
                           "Lite then misses a required attrs[].type, and Paddle2ONNX misses "
                           "fp32_values or int64_values"},
    [LATE_ATTRIBUTES] = {"late-attribute-types",
                         SEVERITY_NOTE,
                         {0},
                         "A reader whose schema predates these attribute types, such as an old "
                         "Paddle Lite, reports that a required attrs[].type is missing"},
    [LATE_DTYPES] = {"dtype-too-new",
                     SEVERITY_WARNING,
                     {ALL_LOADERS, .before = PADDLE_3_0},
                     "Paddle 2.x cannot parse a graph with variables of these dtypes"},
    [LATEST_DTYPES] = {"dtype-too-new",
                       SEVERITY_WARNING,
                       {ALL_LOADERS, .before = PADDLE_3_3},
                       "Paddle before 3.3 cannot parse a graph with variables of these dtypes",
                       "Load it with Paddle 3.3 or later."},
};

/* For each fault, how often each op has it. */
typedef GHashTable *FaultCounts[TROUBLE_COUNT];

G_GNUC_PRINTF(3, 4)
static void note(FaultCounts faults, LegacyFault fault, const char *format, ...) {
    enum { MAX_NAMED = 20 };
    g_autofree char *subject = TEXT_FROM_FORMAT(format);
    if (!faults[fault])
        faults[fault] = table_by_string(NULL);
    GHashTable *counts = faults[fault];
    bool full = g_hash_table_size(counts) >= MAX_NAMED && !g_hash_table_contains(counts, subject);
    char *key = g_strdup(full ? "others" : subject);
    size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, key));
    g_hash_table_insert(counts, key, GSIZE_TO_POINTER(count + 1));
}

static void check_attribute_types(FaultCounts faults, const Pb__Op *op) {
    for (size_t i = 0; i < op->n_attributes; i++) {
        const Pb__Attribute *attribute = op->attributes[i];
        const ProtobufCEnumValue *type =
            protobuf_c_enum_descriptor_get_value(&pb__attribute_type__descriptor, attribute->type);
        if (type && type->value >= PB__ATTRIBUTE_TYPE__VAR)
            note(faults,
                 type->value >= PB__ATTRIBUTE_TYPE__SCALAR ? SCALAR_ATTRIBUTES : LATE_ATTRIBUTES,
                 "%s.%.100s as %s", op->type, attribute->name, type->name);
    }
}

static void check_lists(FaultCounts faults, const Pb__Op *op, const ValueOp *kind,
                        const TypedList *filled) {
    const Dtype *dtype = constants_dtype(op);
    if (!dtype)
        return;
    const TypedList *own = constants_list_for(kind, dtype, false);
    if (filled != own)
        note(faults, kind->assigns ? ASSIGN_LIST_EMPTY : SET_LIST_EMPTY, "%s %s without %s",
             dtype->name, op->type, own->name);
    else if (!constants_count(op, constants_list_for(kind, dtype, true)->name))
        note(faults, ASSIGN_LIST_DROPPED, "%s %s with %s", dtype->name, op->type, own->name);
}

static void check_constants(FaultCounts faults, const Pb__Op *op, bool has_entry,
                            bool declared_scalar) {
    const ValueOp *kind = value_op(op);
    const TypedList *filled = constants_filled_list(op);
    bool scalars = constants_count(op, "values") > 0;
    /* Paddle 2.6 converts set_value alone, and only when the map lists it. */
    bool sets = g_str_equal(op->type, "set_value");
    if (scalars && !filled && kind->assigns) {
        note(faults, SCALAR_ASSIGN, "%s", op->type);
        if (!declared_scalar)
            note(faults, SCALARS_UNDECLARED, "%s", op->type);
    } else if (scalars && !filled && !declared_scalar) {
        note(faults, sets && has_entry ? SCALARS_ERASED : SCALARS_ERASED_BY_3, "%s", op->type);
    } else if (filled && !scalars && declared_scalar) {
        note(faults, kind->assigns ? ASSIGN_LISTS_IGNORED : LISTS_IGNORED, "%s", op->type);
    } else if (filled && !scalars) {
        if (sets && !has_entry)
            note(faults, LISTS_UNDECLARED, "%s", op->type);
        check_lists(faults, op, kind, filled);
    }
}

static void check_dtypes(FaultCounts faults, const Pb__Block *block) {
    enum { FIRST_VAR_TYPE_OF_PADDLE_3 = 32, FIRST_VAR_TYPE_OF_PADDLE_3_3 = 36 };
    for (size_t i = 0; i < block->n_variables; i++) {
        const Pb__Dense *dense = block->variables[i]->type->dense;
        if (dense && dense->layout->var_type >= FIRST_VAR_TYPE_OF_PADDLE_3)
            note(faults,
                 dense->layout->var_type >= FIRST_VAR_TYPE_OF_PADDLE_3_3 ? LATEST_DTYPES
                                                                         : LATE_DTYPES,
                 "%s", dtype_name(dtype_numbered(FORMAT_LEGACY, dense->layout->var_type)));
    }
}

static void report(GPtrArray *findings, LegacyFault fault, GHashTable *counts) {
    g_autoptr(GPtrArray) subjects = array_of_strings();
    GHashTableIter iterator;
    void *subject;
    void *count;
    for (g_hash_table_iter_init(&iterator, counts);
         g_hash_table_iter_next(&iterator, &subject, &count);)
        g_ptr_array_add(subjects,
                        g_strdup_printf("%s (%zu)", (char *)subject, GPOINTER_TO_SIZE(count)));
    g_ptr_array_sort(subjects, array_compare_strings);
    g_autofree char *list = array_join(subjects, ", ");
    findings_add(findings, troubles[fault], "%s: %s.", troubles[fault].message, list);
}

void findings_of_legacy(GPtrArray *findings, const Graph *graph) {
    FaultCounts faults = {0};
    g_autoptr(GPtrArray) ops = legacy_ops(graph);
    EACH (const Pb__Op, op, ops)
        check_attribute_types(faults, op);
    for (const ValueOp *kind = value_ops; kind->type; kind++) {
        bool has_entry = legacy_op_version(graph, kind->type);
        bool declared_scalar = constants_declared_scalar(graph, kind);
        EACH (const Pb__Op, op, ops)
            if (value_op(op) == kind)
                check_constants(faults, op, has_entry, declared_scalar);
    }
    for (size_t i = 0; i < graph->blocks; i++)
        check_dtypes(faults, graph->program->blocks[i]);
    for (LegacyFault fault = 0; fault < TROUBLE_COUNT; fault++) {
        g_autoptr(GHashTable) counts = faults[fault];
        if (counts)
            report(findings, fault, counts);
    }
    findings_add(findings,
                 (ModelFinding){"legacy-under-pir", SEVERITY_NOTE, {PYTHON_LOADERS, PIR_API_ON}},
                 "With FLAGS_enable_pir_api=1, Paddle 3's default, the Python loaders fail on a "
                 "legacy model. They want a .json, and report a path that does not exist, a JSON "
                 "parse error, or a Variable that should be a Value.");
    if (graph->version < 3000000)
        findings_add(findings, (ModelFinding){"legacy-export", SEVERITY_NOTE},
                     "A legacy export is complete without a .json, which Paddle 2.x cannot write.");
}
