/* Hands models to real Paddle. A job is a file with cases, so the runner, its reports and its rerun
 * commands treat them like any others. */
#pragma once

#include "session/models/inputs.h"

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
