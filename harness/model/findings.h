/* What stands between a model and the Paddles that might load it, and the cure. */
#pragma once

#include "model/model.h"

typedef enum {
    SEVERITY_NOTE,    /* true of any model in this format */
    SEVERITY_WARNING, /* some readers fail on this model */
    SEVERITY_ERROR,   /* the files contradict themselves */
} Severity;

typedef enum {
    LOADER_PADDLE_LOAD,
    LOADER_JIT_LOAD,
    LOADER_INFERENCE_MODEL,
    LOADER_PREDICTOR,
    LOADER_COUNT,
} Loader;

enum {
    ALL_LOADERS = (1 << LOADER_COUNT) - 1,
    /* paddle.load returns the parameters and runs nothing. */
    RUNNING_LOADERS = ALL_LOADERS & ~(1 << LOADER_PADDLE_LOAD),
    PYTHON_LOADERS = ALL_LOADERS & ~(1 << LOADER_PREDICTOR),
};

/* Releases, as major * 100 + minor. Those that are told apart; each stands for the later ones. */
enum { PADDLE_2_6 = 206, PADDLE_3_0 = 300, PADDLE_3_1 = 301, PADDLE_3_2 = 302, PADDLE_3_3 = 303 };
extern const int known_releases[]; /* ends with 0 */

typedef enum { ANY_FLAG, PIR_API_OFF, PIR_API_ON } FlagScope;

/* Where a finding makes the model fail, or compute wrong values. Zeros mean "no bound". */
typedef struct {
    unsigned loaders; /* a bit for each Loader */
    FlagScope flag;
    int since, before;
    unsigned spared; /* a bit for each place in known_releases where it does not hold */
} FindingScope;

typedef struct {
    const char *id;
    Severity severity;
    FindingScope scope;
    char *message, *cure;
} ModelFinding;

/* The ModelFindings, gravest first. The array owns them. */
GPtrArray *model_findings(const Model *model);

/* The known release that stands for a version such as "3.2.2". A source build counts as the newest.
 */
int release_of_version(const char *version);

bool finding_blocks(const ModelFinding *finding, int release, bool pir_api, Loader loader);

const char *release_name(int release); /* as in "2.6" */
const char *severity_name(Severity severity);
const char *loader_name(Loader loader);

/* For the files that make findings. Copies the cure, or without one takes the usual one. */
void findings_add(GPtrArray *findings, ModelFinding finding, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void findings_of_legacy(GPtrArray *findings, const Graph *graph);
void findings_of_pir(GPtrArray *findings, const Graph *graph);
void findings_of_ops(GPtrArray *findings, const Graph *graph);
