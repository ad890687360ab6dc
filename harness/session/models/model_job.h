/* Hands models to real Paddle. A job is a file with cases, so the runner, its reports and its rerun
 * commands treat them like any others. */
#pragma once

#include "model/model.h"
#include "plan/plan.h"

/* What a model is fed, and how its outputs are compared. */
typedef struct {
    char **shapes; /* [NAME=]2,3 */
    char **files;  /* [NAME=]FILE.npy or FILE.npz */
    int seed;
    double rtol, atol; /* NOT_GIVEN leaves them to each output's scale */
    json_t *given;     /* what input_options_check has made of the shapes and files */
} InputOptions;

#define NOT_GIVEN (-G_MAXDOUBLE)
#define INPUT_DEFAULTS                                                                             \
    { .rtol = NOT_GIVEN, .atol = NOT_GIVEN }

void input_options_clear(InputOptions *inputs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(InputOptions, input_options_clear)

/* Fails if a value is out of range, or a shape or an array suits no input of these models. */
bool input_options_check(InputOptions *inputs, const Model *const *models, size_t count,
                         const Settings *chosen, GError **error);

typedef struct {
    const char *task;       /* the module of the driver's _model that runs it */
    const Model *models[2]; /* A and B, or the models that a legacy and a PIR column would pick */
    const InputOptions *inputs;
    json_t *interpreters; /* for `model diff`; or NULL */
} ModelJob;

/* Writes the job of the test file FOLDER/models/NAME.py, and returns that operand. */
char *model_job_write(const char *folder, const char *name, const ModelJob *job, GError **error);

/* What the case told its command, if it passed. Otherwise NULL. */
json_t *model_job_answer(const Results *results);
