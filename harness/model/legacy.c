#include "model/legacy.h"

GPtrArray *legacy_ops(const Graph *graph) {
    GPtrArray *ops = g_ptr_array_new();
    for (size_t b = 0; b < graph->program->n_blocks; b++)
        for (size_t i = 0; i < graph->program->blocks[b]->n_ops; i++)
            g_ptr_array_add(ops, graph->program->blocks[b]->ops[i]);
    return ops;
}

/* Of entries that share a name Paddle keeps the last, and so do these two. */
Pb__Attribute *legacy_attribute(const Pb__Op *op, const char *name) {
    for (size_t i = op->n_attributes; i-- > 0;)
        if (g_str_equal(op->attributes[i]->name, name))
            return op->attributes[i];
    return NULL;
}

Pb__OpVersion *legacy_op_version(const Graph *graph, const char *op_type) {
    const Pb__OpVersions *versions = graph->program->op_versions;
    for (size_t i = versions ? versions->n_entries : 0; i-- > 0;)
        if (g_str_equal(versions->entries[i]->op, op_type))
            return versions->entries[i];
    return NULL;
}

const char *legacy_first_variable(Pb__Slot *const *slots, size_t count) {
    return count && slots[0]->n_variables ? slots[0]->variables[0] : "";
}

GBytes *legacy_serialize(const Graph *graph) {
    uint8_t *bytes = g_malloc(pb__program__get_packed_size(graph->program));
    return g_bytes_new_take(bytes, pb__program__pack(graph->program, bytes));
}

static uint64_t read_varint(const char *bytes, size_t size, size_t *at) {
    uint64_t value = 0;
    for (int shift = 0; shift < 63; shift += 7) {
        uint8_t byte = *at < size ? bytes[*at] : 0;
        ++*at;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            break;
    }
    return value;
}

/* protobuf-c gives no reason for a failure. Every top-level field states its length, though, and
 * that tells a truncated file from a damaged one. */
static void *explain_failure(const char *bytes, size_t size, GError **error) {
    enum { LENGTH_DELIMITED = 2 };
    size_t at = 0;
    while (at < size && (bytes[at++] & 7) == LENGTH_DELIMITED) {
        uint64_t length = read_varint(bytes, size, &at);
        at += length;
    }
    if (at > size)
        return fail_null(
            error, "is cut short: it has %zu bytes of at least %zu; download or save it again",
            size, at);
    return fail_null(error, "is damaged: it does not parse as a legacy graph; download or save it "
                            "again, and copy it as binary, not as text");
}

/* No field is numbered 0, but protobuf-c lets one through if its tag is padded. */
static bool has_field_zero(const ProtobufCMessage *message) {
    bool found = false;
    for (unsigned i = 0; i < message->n_unknown_fields; i++)
        found = found || message->unknown_fields[i].tag == 0;
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        if (field->type != PROTOBUF_C_TYPE_MESSAGE)
            continue;
        bool repeated = field->label == PROTOBUF_C_LABEL_REPEATED;
        void *member = G_STRUCT_MEMBER_P(message, field->offset);
        ProtobufCMessage **parts = repeated ? *(void **)member : member;
        size_t count = repeated ? G_STRUCT_MEMBER(size_t, message, field->quantifier_offset) : 1;
        for (size_t j = 0; j < count; j++)
            found = found || (parts[j] && has_field_zero(parts[j]));
    }
    return found;
}

static Tensor *declare(Graph *graph, GPtrArray *list, const char *name,
                       const Pb__Variable *variable, GError **error) {
    Tensor *tensor = graph_add_tensor(graph, list, name, error);
    if (!tensor || !variable || variable->type->kind != PB__VARIABLE_KIND__DENSE ||
        !variable->type->dense)
        return tensor;
    const Pb__Layout *layout = variable->type->dense->layout;
    tensor->dtype = dtype_numbered(FORMAT_LEGACY, layout->var_type);
    return tensor_set_dims(tensor, layout->dims, layout->n_dims, error) ? tensor : NULL;
}

static bool is_saved(const Pb__Variable *variable) {
    int kind = variable->type->kind;
    return variable->persistable && kind != PB__VARIABLE_KIND__FEED &&
           kind != PB__VARIABLE_KIND__FETCH && kind != PB__VARIABLE_KIND__READER &&
           kind != PB__VARIABLE_KIND__RAW;
}

static bool read_op(Graph *graph, const Pb__Op *op, GHashTable *variables, GError **error) {
    if (!graph_count_op(graph, op->type, error))
        return false;
    const Pb__Attribute *body = legacy_attribute(op, "sub_block");
    if (body && body->type == PB__ATTRIBUTE_TYPE__BLOCK && (size_t)body->block >= graph->blocks)
        return fail(error,
                    "is cut short: %s runs block %d, which is missing; download or save it again",
                    op->type, body->block);
    bool feeds = g_str_equal(op->type, "feed");
    if (!feeds && !g_str_equal(op->type, "fetch"))
        return true;
    const char *name = feeds ? legacy_first_variable(op->outputs, op->n_outputs)
                             : legacy_first_variable(op->inputs, op->n_inputs);
    Tensor *tensor = declare(graph, feeds ? graph->inputs : graph->outputs, name,
                             g_hash_table_lookup(variables, name), error);
    const Pb__Attribute *column = legacy_attribute(op, "col");
    if (tensor && column)
        tensor->column = column->integer;
    return tensor;
}

static bool read_block(Graph *graph, const Pb__Block *block, GError **error) {
    g_autoptr(GHashTable) variables = g_hash_table_new(g_str_hash, g_str_equal);
    graph->vars += block->n_variables;
    for (size_t i = 0; i < block->n_variables; i++) {
        Pb__Variable *variable = block->variables[i];
        g_hash_table_insert(variables, variable->name, variable);
        if (is_saved(variable) && !declare(graph, graph->params, variable->name, variable, error))
            return false;
    }
    for (size_t i = 0; i < block->n_ops; i++)
        if (!read_op(graph, block->ops[i], variables, error))
            return false;
    return true;
}

Graph *legacy_parse(const char *bytes, size_t size, GError **error) {
    g_autoptr(Graph) graph = graph_new(FORMAT_LEGACY);
    graph->arena = arena_new(parse_budget(size));
    Pb__Program *program =
        pb__program__unpack(&graph->arena->allocator, size, (const uint8_t *)bytes);
    if (graph->arena->exhausted)
        return fail_over_budget(error, size);
    if (!program || program->n_blocks == 0 || has_field_zero(&program->base))
        return explain_failure(bytes, size, error);
    graph->program = program;
    graph->blocks = program->n_blocks;
    graph->has_version = program->version;
    graph->version = program->version ? program->version->number : 0;
    for (size_t i = 0; i < program->n_blocks; i++)
        if (!read_block(graph, program->blocks[i], error))
            return NULL;
    graph_put_in_order(graph);
    return g_steal_pointer(&graph);
}
