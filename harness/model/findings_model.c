/* The findings that do not depend on the format, and the list of them all. */
#include "base/array.h"
#include "base/text.h"
#include "model/findings.h"

static void check_params(GPtrArray *findings, const Model *model) {
    guint count = model->graph->params->len;
    if (model_lacks_params(model))
        findings_add(findings, (ModelFinding){"params-missing", SEVERITY_WARNING, {ALL_LOADERS}},
                     "The graph has %u parameter%s, and no parameter file was found.", count,
                     text_plural(count));
    if (model->mismatch)
        findings_add(findings, (ModelFinding){"params-mismatch", SEVERITY_ERROR, {ALL_LOADERS}},
                     "The parameters do not match the graph: %s. Paddle pairs them by position, so "
                     "it may also load the wrong values without a word.",
                     model->mismatch);
    if (model->opaque && model->storage != STORAGE_NONE)
        findings_add(findings, (ModelFinding){"params-unread", SEVERITY_WARNING},
                     "%s is not a dense tensor, so the parameters were not checked.",
                     model->opaque->name);
}

static bool ends_in_counter(const char *name) {
    const char *last = strrchr(name, '_');
    return last && last[1] && !last[1 + strspn(last + 1, "0123456789")];
}

static void check_info(GPtrArray *findings, const Model *model) {
    const Tensor *unlisted = NULL;
    const Tensor *renamed = NULL;
    EACH (const Tensor, param, model->graph->params) {
        unlisted = unlisted || param->structured_name ? unlisted : param;
        renamed = renamed || ends_in_counter(param->name) ? renamed : param;
    }
    if (unlisted)
        findings_add(findings,
                     (ModelFinding){"info-mismatch",
                                    SEVERITY_WARNING,
                                    {1 << LOADER_PADDLE_LOAD | 1 << LOADER_JIT_LOAD}},
                     "%s does not list the parameter %s, so Paddle calls the model incomplete.",
                     model->info_path, unlisted->name);
    else if (renamed)
        findings_add(findings,
                     (ModelFinding){"info-key-error",
                                    SEVERITY_WARNING,
                                    {1 << LOADER_PADDLE_LOAD, PIR_API_OFF, .since = PADDLE_3_0}},
                     "paddle.load in Paddle 3 renames %s to %s_0, and raises KeyError when it "
                     "looks that up in the .info file.",
                     renamed->name, renamed->name);
}

static void explain_numbering(GPtrArray *findings, const Graph *graph) {
    const Tensor *input = array_at(graph->inputs, 0);
    if (!input || !input->dtype)
        return;
    const Dtype *dtype = input->dtype;
    g_autofree char *cure = g_strdup_printf(
        "Compare dtypes with paddle.%s, never with a VarType constant or a number.", dtype->name);
    findings_add(findings, (ModelFinding){"dtype-numbering", SEVERITY_NOTE, .cure = cure},
                 "%s is VarType %d under legacy IR and DataType %d under PIR, and the two compare "
                 "unequal.",
                 dtype->name, dtype->var_type, dtype->data_type);
}

static void finding_free(void *pointer) {
    ModelFinding *finding = pointer;
    g_free(finding->message);
    g_free(finding->cure);
    g_free(finding);
}

static int gravest_first(const void *a, const void *b) {
    return (int)(*(ModelFinding *const *)b)->severity - (int)(*(ModelFinding *const *)a)->severity;
}

GPtrArray *model_findings(const Model *model) {
    const Graph *graph = model->graph;
    GPtrArray *findings = g_ptr_array_new_with_free_func(finding_free);
    check_params(findings, model);
    if (model->info_path && graph->format == FORMAT_LEGACY)
        check_info(findings, model);
    if (graph->outputs->len == 0)
        findings_add(findings, (ModelFinding){"no-outputs", SEVERITY_WARNING, {RUNNING_LOADERS}},
                     "The graph has no fetch op, so it is not a model for inference.");
    findings_of_ops(findings, graph);
    (graph->format == FORMAT_PIR ? findings_of_pir : findings_of_legacy)(findings, graph);
    findings_add(findings, (ModelFinding){"predictor-prefix", SEVERITY_NOTE},
                 "Config(folder, prefix) picks the suffix by flag: it cannot open this model with "
                 "FLAGS_enable_pir_api=%d, and Paddle 2.x has no such form.",
                 graph->format == FORMAT_LEGACY);
    explain_numbering(findings, graph);
    g_ptr_array_sort(findings, gravest_first);
    return findings;
}
