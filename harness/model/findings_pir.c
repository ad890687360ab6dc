#include "base/array.h"
#include "model/findings.h"

#include <inttypes.h>

enum { NEWEST_VERSION = 4 };

/* The ops whose attributes changed with each version of the format. Paddle patches an older file
 * as it reads, but reads a newer one as it stands, and fails only on these. */
static const struct {
    int version, release;
    const char *ops;
} changes[] = {
    {2, PADDLE_3_1, "pd_op.pool2d pd_op.lp_pool2d pd_op.pool3d pd_op.expand_as"},
    {3, PADDLE_3_2,
     "pd_op.kthvalue pd_op.repeat_interleave pd_op.repeat_interleave_with_tensor_index"},
    {4, PADDLE_3_3,
     "pd_op.leaky_relu pd_op.softplus onednn_op.fused_softplus pd_op.logit pd_op.pad3d "
     "pd_op.group_norm pd_op.add_group_norm_silu pd_op.group_norm_silu_xpu pd_op.linear_interp "
     "pd_op.bilinear_interp pd_op.trilinear_interp pd_op.nearest_interp pd_op.bicubic_interp "
     "pd_op.top_p_sampling pd_op.moe_permute pd_op.moe_unpermute"},
};

/* Those of the ops that the graph uses, in place or not; NULL if it uses none. */
static char *ops_in_use(const Graph *graph, const char *ops) {
    g_auto(GStrv) types = g_strsplit(ops, " ", -1);
    g_autoptr(GPtrArray) used = g_ptr_array_new();
    for (char **type = types; *type; type++) {
        g_autofree char *in_place = g_strconcat(*type, "_", NULL);
        if (graph_op_count(graph, *type) || graph_op_count(graph, in_place))
            g_ptr_array_add(used, *type);
    }
    return used->len ? array_join(used, ", ") : NULL;
}

static void check_version(GPtrArray *findings, const Graph *graph) {
    if (graph->version < 1)
        findings_add(findings, (Finding){"pir-version-invalid", SEVERITY_ERROR, {ALL_LOADERS}},
                     "PIR versions start at 1. On version %" PRId64
                     " Paddle raises \"IndexError: map::at\".",
                     graph->version);
    if (graph->version > NEWEST_VERSION)
        findings_add(findings, (Finding){"pir-version-unknown", SEVERITY_WARNING},
                     "PIR version %" PRId64
                     " is newer than Paddle 3.3's, which is %d. An older Paddle "
                     "fails on any op that has changed since.",
                     graph->version, NEWEST_VERSION);
    for (size_t i = G_N_ELEMENTS(changes); i-- > 0;) {
        g_autofree char *ops = ops_in_use(graph, changes[i].ops);
        if (!ops || graph->version < changes[i].version)
            continue;
        int release = changes[i].release;
        g_autofree char *cure = g_strdup_printf(
            "Load it with Paddle %d.%d or later, or export it with the Paddle that will load it.",
            release / 100, release % 100);
        findings_add(
            findings,
            (Finding){"pir-op-too-new",
                      SEVERITY_WARNING,
                      {ALL_LOADERS, .since = PADDLE_3_0, .before = release},
                      .cure = cure},
            "PIR version %d changed the attributes of %s. Paddle before %d.%d rejects them, "
            "with a message such as \"Type of attribute: strides is not right\".",
            changes[i].version, ops, release / 100, release % 100);
    }
}

void findings_of_pir(GPtrArray *findings, const Graph *graph) {
    check_version(findings, graph);
    findings_add(
        findings,
        (Finding){"pir-needs-paddle-3", SEVERITY_NOTE, {ALL_LOADERS, .before = PADDLE_3_0}},
        "Paddle 2.x cannot read PIR: its loaders look for a .pdmodel, and its predictor "
        "crashes.");
    findings_add(findings,
                 (Finding){"pir-under-legacy",
                           SEVERITY_NOTE,
                           {PYTHON_LOADERS, PIR_API_OFF, .since = PADDLE_3_0}},
                 "With FLAGS_enable_pir_api=0 the Python loaders look for a .pdmodel, and report "
                 "that the model does not exist.");
    findings_add(findings,
                 (Finding){"pir-paddle-load",
                           SEVERITY_NOTE,
                           {1 << LOADER_PADDLE_LOAD, PIR_API_ON, .since = PADDLE_3_0}},
                 "paddle.load(prefix) knows only .pdmodel, and reports that a PIR model does not "
                 "exist.");
    findings_add(findings, (Finding){"pir-export", SEVERITY_NOTE},
                 "A PIR export is complete without a .pdmodel or .pdiparams.info. Tools that read "
                 "only protobuf, such as OpenVINO's Paddle frontend, cannot read it.");
}
