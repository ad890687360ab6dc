#include "model/model_json.h"

int LLVMFuzzerTestOneInput(const char *bytes, size_t size) {
    g_autoptr(Graph) graph = pir_parse(bytes, size, NULL);
    if (!graph)
        return 0;
    Model model = {.graph = graph};
    g_autoptr(GPtrArray) findings = model_findings(&model);
    g_autoptr(json_t) description = describe_model(&model, findings, false, NULL);
    g_assert_cmpuint(json_array_size(json_object_get(description, "params")), ==,
                     graph->params->len);
    return 0;
}
