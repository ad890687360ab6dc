/* `model convert --to pir`: Paddle translates, in a run of one cell. */
#pragma once

#include "cli/model/model_case.h"

/* The run's own options, as typed. */
typedef struct {
    InputOptions inputs;
    char *python, *paddle, *timeout, *out;
} Translation;

void translation_clear(Translation *translation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Translation, translation_clear)

/* Appends its options to an array of GOptionEntry. */
void translation_add_options(Translation *translation, GArray *entries);

/* Writes the model to `prefix` only if its outputs agree. Returns the exit status. */
int translation_run(Translation *translation, Model *model, const char *prefix);
