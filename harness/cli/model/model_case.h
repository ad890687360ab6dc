/* Hands models to real Paddle. Each gets a generated test file, so that the runner, its reports and
 * its rerun commands treat the attempt like any other case. */
#pragma once

#include "cli/model/cmd_model.h"
#include "cli/run_args.h"

/* How inputs are made and outputs compared. */
typedef struct {
    char **shapes; /* [NAME=]2,3 */
    int seed;
    double rtol, atol;
} InputOptions;

#define INPUT_DEFAULTS                                                                             \
    { .rtol = 1e-4, .atol = 1e-5 }

void input_options_clear(InputOptions *inputs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(InputOptions, input_options_clear)

/* Appends the trial's options to an array of GOptionEntry. */
void input_options_add_options(InputOptions *inputs, GArray *entries);

/* Fails if a value is out of range, or a shape suits no input of these Models. */
bool input_options_check(const InputOptions *inputs, const GPtrArray *models, GError **error);

/* Writes test_NAME.py, which gets its cases from `function` of irmatrix._model, and the job that
 * it reads. `models` is indexed by the format that a column prefers. Returns the file's path. */
char *model_case_write(const char *folder, const char *name, const char *function,
                       const Model *const models[2], const InputOptions *inputs, GError **error);

/* The folder for jobs, within the output folder. */
char *model_case_folder(const RunArgs *args, GError **error);

/* Runs the test files in place of the line's operands, and returns the exit status. */
int model_case_run(RunArgs *args, GPtrArray *test_files);
