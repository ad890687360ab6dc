/* `model convert --to pir`: Paddle translates, in a run of one cell. */
#pragma once

#include "model/publish.h"
#include "session/models/model_job.h"

/* Writes the job into a new folder below `out`, and returns its operand. */
char *translation_prepare(const char *out, Model *model, const InputOptions *inputs,
                          GError **error);

/* Writes the model that the job has made, which must have passed. */
bool translation_deliver(const char *operand, Destination to, GError **error);

/* Removes that folder. */
void translation_remove(const char *operand);
