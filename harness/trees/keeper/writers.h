/* The writers and layers, by the numbers that the runner gives them. Hold layers_lock. */
#pragma once

#include "trees/keeper/call.h"

void writers_set_folder(const char *folder);

/* Makes it if it is new. */
Layer *layer_numbered(const char *number);

void writers_add(const char *number, Layer *layer);
void writers_remove(const char *number);

/* NULL if there is none. */
LayerWriter *writer_numbered(const char *number);

/* Answers a call that asks for WRITER_DOOR. */
void writers_enter(Call *call, const char *number);
