#include "model/model_json.h"

#include "base/array.h"
#include "model/constants.h"
#include "model/elements.h"

json_t *describe_tensor(const Tensor *tensor) {
    if (!tensor)
        return json_null();
    if (tensor->text)
        return json_pack("{so so}", "name", json_text(tensor->name), "text",
                         json_text(tensor->text));
    json_t *shape = json_array();
    for (size_t i = 0; i < tensor->rank; i++)
        json_array_append_new(shape, json_integer(tensor->dims[i]));
    json_t *object = json_pack("{so ss so}", "name", json_text(tensor->name), "dtype",
                               dtype_name(tensor->dtype), "shape", shape);
    if (tensor->structured_name)
        json_object_set_new(object, "structured_name", json_text(tensor->structured_name));
    json_put_text(object, "variable", tensor->variable);
    return object;
}

json_t *describe_tensors(const GPtrArray *tensors) {
    json_t *array = json_array();
    EACH (const Tensor, tensor, tensors)
        json_array_append_new(array, describe_tensor(tensor));
    return array;
}

static gboolean add_op_count(void *type, void *count, void *object) {
    g_autofree char *key = g_utf8_make_valid(type, -1);
    json_object_set_new(object, key, json_integer((json_int_t)GPOINTER_TO_SIZE(count)));
    return FALSE;
}

/* Only the entries that decide how the file is read. */
static json_t *describe_op_versions(const Graph *graph) {
    json_t *object = json_object();
    for (const ValueOp *kind = value_ops; graph->program && kind->type; kind++) {
        const Pb__OpVersion *entry = legacy_op_version(graph, kind->type);
        if (entry)
            json_object_set_new(object, kind->type, json_integer(entry->revision->number));
    }
    return object;
}

static json_t *describe_findings(const GPtrArray *findings) {
    json_t *array = json_array();
    EACH (const ModelFinding, finding, findings)
        json_array_append_new(array, json_pack("{ss ss so so}", "id", finding->id, "severity",
                                               severity_name(finding->severity), "message",
                                               json_text(finding->message), "cure",
                                               json_text(finding->cure)));
    return array;
}

/* For each loader, the places in `findings` of those that stop it. */
static json_t *describe_obstacles(const GPtrArray *findings, int release, bool pir_api) {
    json_t *object = json_object();
    for (Loader loader = 0; loader < LOADER_COUNT; loader++) {
        json_t *places = json_array();
        for (guint i = 0; i < findings->len; i++)
            if (finding_blocks(findings->pdata[i], release, pir_api, loader))
                json_array_append_new(places, json_integer(i));
        json_object_set_new(object, loader_name(loader), places);
    }
    return object;
}

static json_t *describe_loads(const GPtrArray *findings) {
    json_t *rows = json_array();
    for (const int *release = known_releases; *release; release++)
        for (int pir_api = 0; pir_api <= 1; pir_api++)
            json_array_append_new(rows, json_pack("{ss sb so}", "paddle", release_name(*release),
                                                  "pir_api", pir_api, "obstacles",
                                                  describe_obstacles(findings, *release, pir_api)));
    return rows;
}

static bool add_checksums(json_t *params, const GPtrArray *stored, GError **error) {
    for (guint i = 0; i < stored->len; i++) {
        const Tensor *tensor = stored->pdata[i];
        if (!tensor->dtype)
            continue;
        g_autofree char *checksum = elements_checksum(tensor, error);
        if (!checksum)
            return false;
        json_object_set_new(json_array_get(params, i), "sha256", json_string(checksum));
    }
    return true;
}

json_t *describe_checkpoint(const Checkpoint *checkpoint, bool checksums, GError **error) {
    g_autoptr(json_t) params = describe_tensors(checkpoint->entries);
    if (checksums && !add_checksums(params, checkpoint->entries, error))
        return NULL;
    return json_pack("{so ss sO sI}", "path", json_text(checkpoint->path), "format",
                     checkpoint->format, "params", params, "params_bytes",
                     (json_int_t)tensors_bytes(checkpoint->entries));
}

json_t *describe_model(const Model *model, const GPtrArray *findings, bool checksums,
                       GError **error) {
    static const char *const storages[] = {"none", "combined", "separate"};
    const Graph *graph = model->graph;
    g_autoptr(json_t) params = describe_tensors(graph->params);
    if (checksums &&
        !(model_require_params(model, error) && add_checksums(params, model->stored, error)))
        return NULL;
    json_t *op_counts = json_object();
    g_tree_foreach(graph->op_counts, add_op_count, op_counts);
    const char *combined =
        model->storage == STORAGE_COMBINED ? model->params_paths->pdata[0] : NULL;
    json_t *object =
        json_pack("{so ss so so sI sI sI}", "path", json_text(model->path), "format",
                  format_name(graph->format), "version",
                  graph->has_version ? json_integer(graph->version) : json_null(), "op_versions",
                  describe_op_versions(graph), "blocks", (json_int_t)graph->blocks, "ops",
                  (json_int_t)graph->ops, "vars", (json_int_t)graph->vars);
    if (graph->format == FORMAT_PIR)
        json_object_set_new(object, "nonfinite_constants",
                            json_integer((json_int_t)graph->nonfinite));
    json_object_set_new(object, "op_counts", op_counts);
    json_object_set_new(object, "inputs", describe_tensors(graph->inputs));
    json_object_set_new(object, "outputs", describe_tensors(graph->outputs));
    json_object_set(object, "params", params);
    json_object_set_new(object, "params_storage", json_string(storages[model->storage]));
    json_object_set_new(object, "params_path", json_text(combined));
    json_object_set_new(object, "params_bytes",
                        json_integer((json_int_t)tensors_bytes(model->stored)));
    json_object_set_new(object, "info_path", json_text(model->info_path));
    json_object_set_new(object, "findings", describe_findings(findings));
    json_object_set_new(object, "loads", describe_loads(findings));
    return object;
}
