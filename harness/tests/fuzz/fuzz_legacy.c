/* The legacy reader, its findings and the converter, whose output must parse again. */
#include "model/convert.h"
#include "model/legacy.h"
#include "model/model_json.h"

int LLVMFuzzerTestOneInput(const char *bytes, size_t size) {
    g_autoptr(Graph) graph = legacy_parse(bytes, size, NULL);
    if (!graph)
        return 0;
    Model model = {.graph = graph};
    g_autoptr(GPtrArray) findings = model_findings(&model);
    g_autoptr(json_t) description = describe_model(&model, findings, false, NULL);
    g_assert_nonnull(description);

    Conversion done;
    g_assert_true(graph_convert(graph, size % 2 ? FORM_SCALAR : FORM_NO_SCALAR, true, &done, NULL));
    g_autoptr(GBytes) written = legacy_serialize(graph);
    g_autoptr(Graph) again =
        legacy_parse(g_bytes_get_data(written, NULL), g_bytes_get_size(written), NULL);
    g_assert_true(again && again->ops == graph->ops);
    return 0;
}
