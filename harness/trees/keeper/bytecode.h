/* The bytecode that Python would have left in the project, kept for other trees and later runs. */
#pragma once

#include "trees/keeper/layer.h"

void bytecode_set_folder(const char *folder);

/* Keeps this file of the layer's, if it is the bytecode of an original. */
void bytecode_keep(const Layer *layer, const char *path);

/* The file to read in place of this one, or NULL. The caller frees it. */
char *bytecode_find(const Layer *layer, const char *path);

/* For a path in the cache, the end of it that users know; else the path. */
const char *bytecode_as_seen(const char *path);
