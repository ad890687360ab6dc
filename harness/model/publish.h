/* Writes a model's files so that none is ever seen half-written, and no input is replaced. */
#pragma once

#include "model/model.h"

typedef struct {
    const char *prefix; /* interned by publish_choose */
    bool replaces;      /* -o names the model that is there. Otherwise no file there may change */
} Destination;

/* Finds the prefix that -o means: itself, less any suffix; in a folder, the input's name. Fails if
 * writing there would replace a file of `input`, or leave another model's file beside the graph. */
bool publish_choose(Destination *to, const char *typed, const Model *input, ModelFormat format,
                    GError **error);

/* Writes the graph, in the format of `source`, and copies that model's other files. Parameters in
 * a file each become one combined file. */
bool publish(Destination to, GBytes *graph, const Model *source, GError **error);
