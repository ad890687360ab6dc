#include "model/findings.h"

#include "base/text.h"
#include "base/version.h"

#include <stdlib.h>

const int known_releases[] = {PADDLE_2_6, PADDLE_3_0, PADDLE_3_1, PADDLE_3_2, PADDLE_3_3, 0};

const char *release_name(int release) {
    return text_interned("%d.%d", release / 100, release % 100);
}

const char *severity_name(Severity severity) {
    return (const char *[]){"note", "warning", "error"}[severity];
}

const char *loader_name(Loader loader) {
    return (const char *[]){"paddle.load", "jit.load", "load_inference_model", "predictor"}[loader];
}

int release_of_version(const char *version) {
    char *dot;
    long major = strtol(version_for_order(version), &dot, 10);
    long number = major * 100 + (*dot ? strtol(dot + 1, NULL, 10) : 0);
    return (int)(number < PADDLE_3_0 ? PADDLE_2_6 : MIN(number, PADDLE_3_3));
}

bool finding_blocks(const ModelFinding *finding, int release, bool pir_api, Loader loader) {
    const FindingScope *scope = &finding->scope;
    for (size_t i = 0; known_releases[i]; i++)
        if (known_releases[i] == release && scope->spared >> i & 1)
            return false;
    return scope->loaders >> loader & 1 && scope->flag != (pir_api ? PIR_API_OFF : PIR_API_ON) &&
           release >= scope->since && (!scope->before || release < scope->before);
}

#define REPAIR_THE_MAP                                                                             \
    "Repair the map before loading: irmatrix model convert --to scalar (or --to no-scalar)."

/* The cures that do not depend on the model. */
static const struct {
    const char *id, *cure;
} cures[] = {
    {"params-missing", "Put the .pdiparams file beside the graph, under the same prefix, or name "
                       "it with --params-filename."},
    {"params-mismatch", "Use the graph and the parameters of one export."},
    {"params-unread", "Let Paddle read them: irmatrix model check."},
    {"info-mismatch", "Use the .info file of the same export, or remove it."},
    {"info-key-error", "Use paddle.jit.load(prefix).state_dict(), or Paddle 2.6."},
    {"no-outputs", "Export it with paddle.jit.save or save_inference_model."},
    {"predictor-prefix", "Give the predictor both files: Config(model_file, params_file)."},
    {"legacy-under-pir",
     "Set FLAGS_enable_pir_api=0 before importing paddle, use the predictor with "
     "Config(model_file, params_file), or run irmatrix model convert --to pir."},
    {"legacy-export",
     "If a tool needs a .json, export with Paddle 3, or run irmatrix model convert --to pir."},
    {"version-map-mismatch", REPAIR_THE_MAP},
    {"version-map-stale", REPAIR_THE_MAP},
    {"version-map-incomplete", REPAIR_THE_MAP},
    {"scalar-assign-value", "Run irmatrix model convert --to no-scalar."},
    {"wrong-typed-list",
     "Run irmatrix model convert --to no-scalar, which picks the list by dtype."},
    {"typed-list-dropped", "Run irmatrix model convert --to scalar."},
    {"scalar-attributes", "For assign_value and set_value, run irmatrix model convert --to "
                          "no-scalar. Other ops need a newer reader."},
    {"late-attribute-types", "Use a newer reader, or export with a Paddle as old as the reader."},
    {"dtype-too-new", "Load it with Paddle 3."},
    {"pir-version-invalid", "Export it again with Paddle 3.0 or later."},
    {"pir-version-unknown",
     "Use the Paddle that saved it, or try yours with irmatrix model check."},
    {"pir-needs-paddle-3", "Use Paddle 3, or export again with FLAGS_enable_pir_api=0."},
    {"pir-under-legacy", "Set FLAGS_enable_pir_api=1, which is Paddle 3's default, or use the "
                         "predictor with Config(model_file, params_file)."},
    {"pir-paddle-load", "Use paddle.jit.load(prefix).state_dict()."},
    {"pir-export", "If a tool needs a .pdmodel, export again with FLAGS_enable_pir_api=0."},
    {"pir-nan-constant", "In the .json, replace \"VD\":\"NaN\" with \"VD\":\"NAN\", or export with "
                         "FLAGS_enable_pir_api=0."},
    {"unknown-op",
     "Load the library that defines it before the model, or use the Paddle that saved the model."},
};

static const char *usual_cure(const char *id) {
    for (size_t i = 0; i < G_N_ELEMENTS(cures); i++)
        if (g_str_equal(cures[i].id, id))
            return cures[i].cure;
    g_error("the finding %s has no cure", id);
}

void findings_add(GPtrArray *findings, ModelFinding finding, const char *format, ...) {
    finding.message = TEXT_FROM_FORMAT(format);
    finding.cure = g_strdup(finding.cure ? finding.cure : usual_cure(finding.id));
    g_ptr_array_add(findings, g_memdup2(&finding, sizeof finding));
}
