/* Hands models to real Paddle. Each gets a generated test file, so that the runner, its reports and
 * its rerun commands treat the attempt like any other case. */
#pragma once

#include "cli/model/cmd_model.h"
#include "cli/model/model_inputs.h"
#include "cli/run_args.h"

/* What a generated test file is about. */
typedef struct {
    const char *function;   /* of irmatrix._model, which makes its cases */
    const Model *models[2]; /* A and B, or the models that a legacy and a PIR column would pick */
    const InputOptions *inputs;
    json_t *interpreters; /* for `model diff`; or NULL */
} ModelCase;

/* Writes test_NAME.py and the job that it reads. Returns the file's path. */
char *model_case_write(const char *folder, const char *name, const ModelCase *model_case,
                       GError **error);

/* The folder for jobs, within the output folder. */
char *model_case_folder(const RunArgs *args, GError **error);

/* Checks the inputs with the run's own interpreters. */
bool model_case_check_inputs(const RunArgs *args, InputOptions *inputs, const GPtrArray *models,
                             GError **error);

/* Runs the test files in place of the line's operands, and returns the exit status. */
int model_case_run(RunArgs *args, GPtrArray *test_files);

/* What the case has left in its folder for the command; NULL if it left nothing. */
json_t *model_case_answer(const char *folder);
