#pragma once

#include "results/join.h"

/* Writes the parts as one run in `folder`, shows it, and returns the exit status. */
int merge_into(Parts *parts, json_t *header, const char *folder);
