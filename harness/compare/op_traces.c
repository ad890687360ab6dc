#include "compare/op_traces.h"

#include <float.h>
#include <math.h>

#include "compare/numbers.h"

/* Errors are shares of a tensor's largest element. Below the first they are float32's rounding, and
 * above the second they never are. */
static const double NOISE = 1e-6;
static const double SIGNIFICANT = 1e-4;
/* An input whose error is this much smaller than the result's does not explain it. */
static const double MAX_GROWTH = 100;

typedef struct OpTensor {
    const json_t *inputs; /* places of earlier tensors */
    const char *op;       /* NULL for a parameter or an input of the model */
    int64_t count;
    Elements summary;
    size_t length;
    double scale;
    bool is_real, is_fed, leads_to_output;
    bool reads_parameter; /* one that the other run may not share */

    const struct OpTensor *twin; /* the other run's tensor that is most like it, or NULL */
    double error;
} OpTensor;

typedef struct {
    GMappedFile *file;
    OpTensor *tensors;
    size_t count, output;
} OpTrace;

static void op_trace_clear(OpTrace *trace) {
    g_clear_pointer(&trace->file, g_mapped_file_unref);
    g_free(trace->tensors);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OpTrace, op_trace_clear)

static OpTensor *input_of(const OpTrace *trace, const OpTensor *tensor, size_t index) {
    const json_t *place = json_array_get(tensor->inputs, index);
    size_t at = json_integer_value(place);
    return place && at < (size_t)(tensor - trace->tensors) ? &trace->tensors[at] : NULL;
}

static void note_ancestry(const OpTrace *trace, OpTensor *tensor) {
    const OpTensor *input;
    for (size_t i = 0; (input = input_of(trace, tensor, i)); i++) {
        tensor->is_fed |= input->is_fed;
        tensor->reads_parameter |= input->reads_parameter;
    }
}

static bool read_trace(OpTrace *trace, const json_t *description, const char *path) {
    const json_t *listed = json_object_get(description, "tensors");
    *trace =
        (OpTrace){g_mapped_file_new(path, FALSE, NULL), g_new0(OpTensor, json_array_size(listed)),
                  json_array_size(listed), json_get_integer(description, "output")};
    if (!trace->file || trace->output >= trace->count)
        return false;
    const Dtype *float64 = dtype_named("float64");
    size_t used = 0;
    for (size_t i = 0; i < trace->count; i++) {
        const json_t *item = json_array_get(listed, i);
        const char *role = json_get_string(item, "role");
        size_t length = json_get_integer(item, "length");
        if (length > (g_mapped_file_get_length(trace->file) - used) / float64->size)
            return false;
        OpTensor *tensor = &trace->tensors[i];
        *tensor =
            (OpTensor){json_object_get(item, "inputs"),
                       json_get_string(item, "op"),
                       json_get_integer(item, "count"),
                       {float64, length ? g_mapped_file_get_contents(trace->file) + used : NULL},
                       length,
                       json_get_number(item, "scale"),
                       json_get_bool(item, "real"),
                       .is_fed = g_strcmp0(role, "input") == 0,
                       .reads_parameter = g_strcmp0(role, "parameter") == 0 &&
                                          json_get_bool(description, "own_parameters"),
                       .error = INFINITY};
        used += length * float64->size;
        note_ancestry(trace, tensor);
    }
    trace->tensors[trace->output].leads_to_output = true;
    for (OpTensor *tensor = &trace->tensors[trace->output], *input; tensor > trace->tensors;
         tensor--)
        for (size_t i = 0; tensor->leads_to_output && (input = input_of(trace, tensor, i)); i++)
            input->leads_to_output = true;
    return true;
}

/* Gives up once the error is past `bound`, which most candidates are after a few elements. */
static double error_between(const OpTensor *tensor, const OpTensor *twin, double bound) {
    enum { FIRST_PIECE = 4 };
    double scale = MAX(MAX(tensor->scale, twin->scale), DBL_MIN);
    Difference found = {0};
    for (size_t piece = FIRST_PIECE;
         found.compared < tensor->length && found.largest / scale <= bound; piece *= 2) {
        size_t start = found.compared * sizeof(double);
        numbers_compare(&found, (Elements){tensor->summary.dtype, tensor->summary.bytes + start},
                        (Elements){twin->summary.dtype, twin->summary.bytes + start},
                        MIN(piece, tensor->length - found.compared), (Tolerance){0});
    }
    return found.largest / scale;
}

static void consider(OpTensor *tensor, const OpTensor *candidate) {
    if (tensor->count != candidate->count || tensor->length != candidate->length ||
        tensor->is_fed != candidate->is_fed || tensor->error == 0)
        return;
    double error = error_between(tensor, candidate, tensor->error);
    if (error < tensor->error || !tensor->twin) {
        tensor->twin = candidate;
        tensor->error = error;
    }
}

static bool has_same_ops(const OpTrace *a, const OpTrace *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = g_strcmp0(a->tensors[i].op, b->tensors[i].op) == 0 &&
               json_array_size(a->tensors[i].inputs) == json_array_size(b->tensors[i].inputs);
    return same;
}

/* PIR's names are addresses, and passes fuse ops, so different graphs are paired by value. */
static void find_twins(OpTrace *own, const OpTrace *other, bool by_place) {
    const OpTensor *last = other->tensors;
    for (size_t i = 0; i < own->count; i++) {
        OpTensor *tensor = &own->tensors[i];
        if (by_place || i == own->output) {
            consider(tensor, &other->tensors[i == own->output ? other->output : i]);
        } else if (tensor->leads_to_output) {
            /* Starting near the last twin soon gives a tight bound. */
            for (size_t step = 0; step < other->count; step++)
                consider(tensor, &other->tensors[(last - other->tensors + step) % other->count]);
            last = tensor->twin ? tensor->twin : last;
        }
    }
}

/* Zero means that the input is not followed. Sizes, axes and factors are ops under PIR and
 * attributes under legacy IR, so a constant with no twin need not be at fault. */
static int suspicion(const OpTensor *input, double threshold, bool follows_constants) {
    if (!input->op || input->error <= threshold)
        return 0;
    if (input->is_fed)
        return input->is_real || input->twin ? 4 : 0;
    if (input->reads_parameter)
        return 3;
    return input->twin && input->is_real && isinf(input->error) ? 2 : follows_constants;
}

static const OpTensor *walk_back(const OpTrace *trace, bool follows_constants) {
    const OpTensor *origin = NULL;
    double least = INFINITY;
    for (const OpTensor *next = &trace->tensors[trace->output]; next;) {
        origin = next;
        least = MIN(least, origin->error);
        double threshold = CLAMP(least / MAX_GROWTH, NOISE, SIGNIFICANT);
        const OpTensor *input;
        next = NULL;
        int best = 0;
        for (size_t i = 0; (input = input_of(trace, origin, i)); i++) {
            int rank = suspicion(input, threshold, follows_constants);
            if (rank > best || (rank && rank == best && input < next)) {
                next = input;
                best = rank;
            }
        }
    }
    return origin;
}

static json_t *error_json(double error) {
    return isfinite(error) ? json_real(error) : json_null();
}

static json_t *describe_op(const OpTrace traces[2], int side, const OpTensor *origin) {
    const OpTrace *own = &traces[side];
    json_t *changed = json_array();
    const OpTensor *input;
    for (size_t i = 0; (input = input_of(own, origin, i)); i++)
        if (!input->op && input->reads_parameter && input->error > 0)
            json_array_append_new(changed, json_integer(input - own->tensors));
    return json_pack(
        "{si sI so so sb so}", "side", side, "tensor", (json_int_t)(origin - own->tensors), "twin",
        origin->twin ? json_integer(origin->twin - traces[!side].tensors) : json_null(), "error",
        error_json(origin->error), "gradual", origin->error < 10 * NOISE, "changed", changed);
}

static json_t *describe_errors(const OpTrace *trace) {
    json_t *errors = json_array();
    for (size_t i = 0; i < trace->count; i++) {
        const OpTensor *tensor = &trace->tensors[i];
        if (tensor->op && tensor->leads_to_output && tensor->twin &&
            (tensor->is_fed || tensor->error > 0))
            json_array_append_new(errors,
                                  json_pack("[Io]", (json_int_t)i, error_json(tensor->error)));
    }
    return errors;
}

json_t *op_traces_compare(const json_t *reference, const char *reference_path, const json_t *other,
                          const char *other_path) {
    g_auto(OpTrace) first = {0};
    g_auto(OpTrace) second = {0};
    if (!read_trace(&first, reference, reference_path) || !read_trace(&second, other, other_path))
        return NULL;
    bool by_place = has_same_ops(&first, &second);
    find_twins(&first, &second, by_place);
    find_twins(&second, &first, by_place);
    const OpTrace traces[] = {first, second};
    const OpTensor *origins[] = {NULL, walk_back(&second, by_place)};
    origins[0] =
        walk_back(&first, by_place || (!origins[1]->is_fed && !origins[1]->reads_parameter));
    /* Where the reference does in one op what the other does in several, the walk through the other
     * stops at a step that the reference never shows. The reference's op is then the one to name.
     */
    int side = !(origins[1]->is_fed && origins[0]->twin && origins[0]->twin > origins[1] &&
                 origins[0]->twin->twin == origins[0] && origins[0]->error < origins[1]->error);
    return json_pack("{so so so}", "op", describe_op(traces, side, origins[side]), "counterpart",
                     describe_op(traces, !side, origins[!side]), "errors",
                     describe_errors(&traces[side]));
}
