/* Writes a model's files so that none is ever seen half-written, and no input is replaced. */
#pragma once

#include "model/model.h"

/* The prefix that -o means: itself, less any suffix; in a folder, the input's name. */
char *publish_prefix(const char *typed, const Model *input, ModelFormat format, GError **error);

/* Fails if writing there would replace a file of `input`, or leave another model's file beside
 * the new graph. */
bool publish_check(const char *prefix, ModelFormat format, const Model *input, GError **error);

/* Writes the graph, in the format of `source`, and copies that model's other files. Parameters in
 * a file each become one combined file. */
bool publish(const char *prefix, GBytes *graph, const Model *source, GError **error);
