/* Answers getdents for a folder that a layer has changed. */
#pragma once

#include "trees/keeper/call.h"

/* Leaves this path out of its folder's listing in every tree. */
void listing_omit(const char *path);

void listing_read(Call *call);
