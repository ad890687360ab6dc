/* Hands models to real Paddle. Each gets a generated test file, so that the runner, its reports and
 * its rerun commands treat the attempt like any other case. */
#pragma once

#include "cli/model/model.h"
#include "cli/run_line.h"

/* How inputs are made and outputs compared. */
typedef struct {
    char **shapes; /* [NAME=]2,3 */
    int seed;
    double rtol, atol;
} Trial;

#define TRIAL_DEFAULTS                                                                             \
    { .rtol = 1e-4, .atol = 1e-5 }

void trial_clear(Trial *trial);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

/* Appends the trial's options to an array of GOptionEntry. */
void trial_add_options(Trial *trial, GArray *entries);

/* Fails if a value is out of range, or a shape suits no input of these Models. */
bool trial_check(const Trial *trial, const GPtrArray *models, GError **error);

/* Writes test_NAME.py, which gets its cases from `function` of irmatrix._model, and the job that
 * it reads. `models` is indexed by the format that a column prefers. Returns the file's path. */
char *job_write(const char *folder, const char *name, const char *function,
                const Model *const models[2], const Trial *trial, GError **error);

/* The folder for jobs, within the output folder. */
char *job_folder(const RunLine *line, GError **error);

/* Runs the test files in place of the line's operands, and returns the exit status. */
int job_run(RunLine *line, GPtrArray *test_files);
