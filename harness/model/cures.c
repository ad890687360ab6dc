#include "model/cures.h"

#include <glib.h>

#define REPAIR_THE_MAP                                                                             \
    "Repair the map before loading: irmatrix model convert --to scalar (or --to no-scalar)."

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

const char *cure_for_finding(const char *id) {
    for (size_t i = 0; i < G_N_ELEMENTS(cures); i++)
        if (g_str_equal(cures[i].id, id))
            return cures[i].cure;
    g_error("the finding %s has no cure", id);
}
