#include "base/text.h"
#include "model/findings.h"

#include <inttypes.h>

enum { NEWEST_VERSION = 4 };

void findings_of_pir(GPtrArray *findings, const Graph *graph) {
    if (graph->version < 1)
        findings_add(findings, (ModelFinding){"pir-version-invalid", SEVERITY_ERROR, {ALL_LOADERS}},
                     "PIR versions start at 1. On version %" PRId64
                     " Paddle raises \"IndexError: map::at\".",
                     graph->version);
    if (graph->version > NEWEST_VERSION)
        findings_add(findings, (ModelFinding){"pir-version-unknown", SEVERITY_WARNING},
                     "PIR version %" PRId64
                     " is newer than Paddle 3.3's, which is %d. An older Paddle "
                     "fails on any op that has changed since.",
                     graph->version, NEWEST_VERSION);
    if (graph->nans)
        findings_add(
            findings,
            (ModelFinding){
                "pir-nan-constant", SEVERITY_WARNING, {RUNNING_LOADERS, .since = PADDLE_3_0}},
            "The graph holds %zu constant%s whose value is NaN. Paddle 3.0 to 3.3 write that "
            "as \"NaN\" and read only \"NAN\", so none of them loads the file.",
            graph->nans, text_plural(graph->nans));
    findings_add(
        findings,
        (ModelFinding){"pir-needs-paddle-3", SEVERITY_NOTE, {ALL_LOADERS, .before = PADDLE_3_0}},
        "Paddle 2.x cannot read PIR: its loaders look for a .pdmodel, and its predictor "
        "crashes.");
    findings_add(findings,
                 (ModelFinding){"pir-under-legacy",
                                SEVERITY_NOTE,
                                {PYTHON_LOADERS, PIR_API_OFF, .since = PADDLE_3_0}},
                 "With FLAGS_enable_pir_api=0 the Python loaders look for a .pdmodel, and report "
                 "that the model does not exist.");
    findings_add(findings,
                 (ModelFinding){"pir-paddle-load",
                                SEVERITY_NOTE,
                                {1 << LOADER_PADDLE_LOAD, PIR_API_ON, .since = PADDLE_3_0}},
                 "paddle.load(prefix) knows only .pdmodel, and reports that a PIR model does not "
                 "exist.");
    findings_add(findings, (ModelFinding){"pir-export", SEVERITY_NOTE},
                 "A PIR export is complete without a .pdmodel or .pdiparams.info. Tools that read "
                 "only protobuf, such as OpenVINO's Paddle frontend, cannot read it.");
}
