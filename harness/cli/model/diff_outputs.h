/* `model diff --outputs`: Paddle runs both models, in a run that leaves no record. */
#pragma once

#include "cli/model/model_inputs.h"

enum { OUTPUTS_TIMEOUT = 600 };

typedef struct {
    InputOptions inputs;
    char **pythons, **paddles;
    double timeout;
} OutputOptions;

void output_options_clear(OutputOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OutputOptions, output_options_clear)

/* Appends the options to an array of GOptionEntry. */
void output_options_add_options(OutputOptions *options, GArray *entries);

/* The keys that --outputs adds to the JSON of `model diff`. NULL if a model does not run. */
json_t *diff_outputs(OutputOptions *options, const Model *a, const Model *b, GError **error);

void diff_outputs_print(const json_t *answer);
